"""What the cases of this area share."""

import base64
import gzip

from policies.testing.program import Apply, encoded

SCRIPT, NODE_CONFIG = "text/x-shellscript", "application/node.eks.aws"


TUNING = "#!/bin/bash\necho tuned\n"


PARTIAL = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    flags: [--max-pods=50]\n"


TOML = '[settings.kubernetes]\ncluster-name = "{}"\napi-server = "https://api.example"\ncluster-certificate = "Y2E="\n'


def gzipped(text):
    return Apply(lambda value: base64.b64encode(gzip.compress(value.encode(), mtime=0)).decode(), (text,))


def merged(s, text, ami_type=None):
    """A managed group with no image of its own."""
    return s.managed(template={"userData": encoded(text) if isinstance(text, str) else text}, amiType=ami_type)
