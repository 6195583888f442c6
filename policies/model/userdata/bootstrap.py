"""What user data says about joining a cluster, whichever operating system it is written for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...graph import HIDDEN, Props, Secret, Undecided, or_else, reveal
from ...graph.values import MALFORMED, decode
from ..core import safe_yaml
from ..core.entity import once
from .document import BOM, Document, Format
from .kubelet import Label, labels_in, taints_in
from .shell import Call, Script, variables_expanded, variables_set, without_comments

BOOTSTRAP_SCRIPT = "/etc/eks/bootstrap.sh"
WINDOWS_SCRIPT = "Start-EKSBootstrap.ps1"
NODE_CONFIG_FIELDS = ("name", "apiServerEndpoint", "certificateAuthority", "cidr")
BOTTLEROCKET_FIELDS = ("cluster-name", "api-server", "cluster-certificate")

CLUSTER_NAME = re.compile(r"[0-9A-Za-z][\w-]{0,99}", re.A)
# Left for `re` to compile on first use: most previews need few of them.
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}"
_WINDOWS_NAME = r"""(?i)-EKSClusterName[ \t]+["']?([^\s"']+)"""
_ATTACHES_ADDRESS = r"(?i)associate[-_]?address|Register-EC2Address|assign-elastic-ip"
_PROXY = r"(?i)https?[_-]proxy|registry[._-]?mirror|registry\.mirrors|hosts\.toml|certs\.d"
_MAY_BOOTSTRAP = (
    r"(?im)bootstrap|nodeadm|node\.eks\.aws|kubelet|\b(curl|wget|iwr|s3|ssm|ansible|chef|puppet|salt|cfn-init)\b"
    r"|invoke-webrequest|\w\.(sh|py|ps1)\b|^[ \t]*(sudo )?/(opt|usr/local)/"
)
_LOOKS_LIKE_SHELL = (
    r"(?m)^[ \t]*(set -\w|(echo|export|sudo|yum|dnf|apt-get|systemctl|mkdir|curl|cat|sysctl|chmod) |/\w+/)"
)
_SHELL_PRESETS = frozenset({"PATH", "HOME", "PWD", "HOSTNAME", "USER", "SHELL", "IFS", "RANDOM", "LANG"})
_HELP = frozenset({"-h", "--help"})
_SCRIPT_TARGET = r"/opt/user-data|\.sh\b|\b(ba)?sh\b"
_SET_MORE_AT_BOOT = ("bootstrap-containers", "bootstrap-commands")
_MOST_TOML_DOTS = 5000
_SHELL_FORMATS = (Format.SCRIPT, Format.BOOTHOOK, Format.UNMARKED)


class Bootstrap:
    """What one instance's user data does to join a cluster.

    It reads `bootstrap.sh` calls, NodeConfigs, Bottlerocket's TOML and Windows's PowerShell. Any text that it gives
    out of secret user data is secret too.
    """

    def __init__(self, document: Document, props: Props, key: str, *, is_secret: bool) -> None:
        self.document, self._props, self._key = document, props, key
        self.is_secret = is_secret

    def _derived(self, text: str) -> str:
        """Text that is cut from the user data, marked as secret if that is."""
        return Secret(reveal(text)) if self.is_secret else text

    def _yaml(self, text: str) -> list[Props]:
        return [self._props.nested(self._key, document) for document in safe_yaml.load_all(self._derived(text))]

    @once
    def scripts(self) -> list[Script]:
        texts = [part.text for part in self.document.of_format(*_SHELL_FORMATS)]
        for part in self.document.of_format(Format.CLOUD_CONFIG):
            texts += ("\n".join(_commands(config)) for config in self._yaml(part.text))
        return [Script(text) for text in texts]

    @once
    def calls(self) -> list[Call]:
        """The calls of `bootstrap.sh`, other than those that only print its help."""
        if BOOTSTRAP_SCRIPT not in self.document.text and self.document.format is not Format.MIME:
            return []
        calls = (call for script in self.scripts for call in script.calls(BOOTSTRAP_SCRIPT))
        return [call for call in calls if _HELP.isdisjoint(call.arguments)]

    @once
    def node_configs(self) -> list[Props]:
        return [config for part in self.document.of_format(Format.NODE_CONFIG) for config in self._yaml(part.text)]

    @property
    def has_node_config(self) -> bool:
        return bool(self.document.of_format(Format.NODE_CONFIG))

    @property
    def has_invalid_node_config(self) -> bool:
        parts = self.document.of_format(Format.NODE_CONFIG)
        unread = any(config.doubt for config in self.node_configs)
        return unread and any(MALFORMED in safe_yaml.load_all(part.text) for part in parts)

    def cluster_setting(self, field: str) -> str | None:
        """From all NodeConfigs merged. The last one to set it wins."""
        values = (config.block("spec").block("cluster").text(field) for config in reversed(self.node_configs))
        return next(filter(None, values), None)

    @once
    def toml(self) -> Props | None:
        """None unless the whole text is valid TOML."""
        if self.document.format not in (Format.TOML, Format.UNMARKED):
            return None
        import tomllib

        if self.document.text.count(".") > _MOST_TOML_DOTS:  # tomllib takes quadratic time on a long dotted key
            raise Undecided(self._props.doubt_about(self._key, HIDDEN))
        try:
            return self._props.nested(self._key, decode(tomllib.loads(self.document.text), self.is_secret))
        except (ValueError, RecursionError):
            return None

    @once
    def bottlerocket(self) -> Props | None:
        """The table `settings.kubernetes`."""
        return (
            self.toml.block("settings").block("kubernetes")
            if self.toml and self.document.format is Format.TOML
            else None
        )

    def lacks_bottlerocket_settings(self) -> list[str]:
        if not self.toml or any(map(self.toml.block("settings").may_be_set, _SET_MORE_AT_BOOT)):
            return []
        settings = self.toml.block("settings").block("kubernetes")
        return (
            []
            if settings.flag("standalone-mode")
            else [field for field in BOTTLEROCKET_FIELDS if not settings.is_set(field)]
        )

    @once
    def _code(self) -> str:
        """All the text that is not a comment."""
        return "\n".join(without_comments(part.text) for part in self.document.parts)

    @property
    def runs_nodeadm(self) -> bool:
        return "nodeadm" in self._code

    @property
    def runs_windows_script(self) -> bool:
        return WINDOWS_SCRIPT.lower() in self._code.lower() or re.search(_WINDOWS_NAME, self._code) is not None

    @once
    def joins_eks(self) -> bool:
        if self.has_node_config or self.calls or self.runs_windows_script:
            return True
        return self.bottlerocket is not None and self.bottlerocket.is_set("cluster-name")

    @property
    def may_bootstrap(self) -> bool:
        """It joins a cluster, or fetches or runs something that might."""
        return (
            self.joins_eks
            or bool(self.document.of_format(Format.INDIRECT))
            or re.search(_MAY_BOOTSTRAP, self._code) is not None
        )

    @once
    def cluster_names(self) -> list[str]:
        """The names of the clusters that it joins. A name in a shell variable is left out."""
        names: list[str | None] = [or_else(lambda: self.cluster_setting("name"), None)]
        names += (_first_positional(call.arguments) for call in self.calls)
        if self.bottlerocket:
            names.append(self.bottlerocket.text("cluster-name"))
        if self.document.of_format(Format.POWERSHELL):
            names += re.findall(_WINDOWS_NAME, self._code)
        return list(dict.fromkeys(self._derived(name) for name in names if name and CLUSTER_NAME.fullmatch(name)))

    @property
    def is_for_outpost(self) -> bool:
        """A cluster on an Outpost is named by its id."""
        has_option = "--enable-local-outpost" in self._code or "enableOutpost" in self._code
        return has_option or any(re.fullmatch(_UUID, name) for name in self.cluster_names)

    def mentions(self, text: str) -> bool:
        return text in self._code

    @once
    def uses_proxy(self) -> bool:
        """There are signs of a proxy or of a registry mirror."""
        return re.search(_PROXY, self._code) is not None

    @property
    def looks_like_script(self) -> bool:
        return self.starts_with_bom or re.search(_LOOKS_LIKE_SHELL, self.document.text) is not None

    @property
    def starts_with_bom(self) -> bool:
        return self.document.text.startswith(BOM)

    @property
    def attaches_elastic_ip(self) -> bool:
        return re.search(_ATTACHES_ADDRESS, self._code) is not None

    @once
    def _kubelet_arguments(self) -> str:
        """The text that is known to reach the kubelet's command line."""
        passed = [argument for call in self.calls for argument in call.arguments]
        passed += (
            flag for config in self.node_configs for flag in config.block("spec").block("kubelet").texts("flags")
        )
        passed += (line for line in self._code.split("\n") if "-kubeletextraargs" in line.lower())
        return " ".join(passed)

    @once
    def labels(self) -> list[Label]:
        """The node labels that it gives the kubelet."""
        found: dict[str, tuple[str | None, bool]] = {}
        if self.bottlerocket:
            found = dict.fromkeys(self.bottlerocket.entries("node-labels"), (None, True))
        if "--node-labels" in self._code:
            found |= {key: (None, False) for key, _ in labels_in(self._code)}
            found |= {key: (value, True) for key, value in labels_in(self._kubelet_arguments)}
        return [
            Label(self._derived(key), value and self._derived(value), certain)
            for key, (value, certain) in found.items()
        ]

    @once
    def taints(self) -> list[str]:
        """The taints that it gives the kubelet on its command line, such as `gpu=true:NoSchedule`."""
        found = taints_in(self._kubelet_arguments) if "--register-with-taints" in self._code else ()
        return [self._derived(taint) for taint in dict.fromkeys(found)]

    @once
    def emptied_variables(self) -> list[str]:
        """Variables that an embedded script sets and uses, and that an unquoted heredoc expands before it runs."""
        emptied: set[str] = set()
        for script in self.scripts if "<<" in self._code else ():
            outside, seen = set(_SHELL_PRESETS), 0
            for heredoc in script.heredocs:
                outside |= variables_set("\n".join(script.lines[seen : heredoc.line]))
                seen = heredoc.line
                if not heredoc.is_quoted and _writes_script(heredoc.command, heredoc.body):
                    body = without_comments(heredoc.body)
                    emptied |= (variables_set(body) & variables_expanded(body)) - outside
        return [self._derived(name) for name in sorted(emptied)]


def _writes_script(command: str, body: str) -> bool:
    return body.lstrip().startswith("#!") or re.search(_SCRIPT_TARGET, command) is not None


def _commands(config: Props) -> Iterator[str]:
    """The lines that cloud-config runs. A command may be a list of words."""
    import shlex

    for command in (*config.elements("bootcmd"), *config.elements("runcmd")):
        if isinstance(command, str):
            yield reveal(command)
        elif isinstance(command, list):
            yield shlex.join(reveal(word) if isinstance(word, str) else "_" for word in command)


def _first_positional(arguments: list[str]) -> str | None:
    """Every option of `bootstrap.sh` takes one value."""
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            return word
        if "=" not in word:
            next(words, None)
    return None
