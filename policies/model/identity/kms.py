"""The KMS keys that encrypt node volumes, and who may use them."""

from __future__ import annotations

from ...graph import either
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, text
from .documents import allowing, principals


class KmsKey(Entity):
    """A customer managed KMS key."""

    label = "KMS key"
    TYPES = (tokens.KMS_KEY,)
    KIND = kinds.KMS_KEY
    _policies: Attached[KeyPolicy] = Attached(lambda: KeyPolicy, lambda it: it.key)
    _grants: Attached[KeyGrant] = Attached(lambda: KeyGrant, lambda it: it.key)

    def admits(self, role_name: str) -> bool:
        """Its policy or one of its grants names the role, or everyone."""

        def names_role(holder: Entity) -> bool:
            statements = allowing(holder.props.document("policy"))
            return any(it == "*" or role_name in it for statement in statements for it in principals(statement, "AWS"))

        return either(
            lambda: names_role(self),
            lambda: self._policies.any(names_role),
            lambda: self._grants.any(lambda grant: role_name in (grant.grantee or "")),
        )


class KeyPolicy(Entity):
    """A key's policy, declared apart from the key."""

    TYPES = (tokens.KMS_KEY_POLICY,)
    key = Link(KmsKey, "keyId")


class KeyGrant(Entity):
    """Lets one principal use a key, whatever the key's policy says."""

    TYPES = (tokens.KMS_GRANT,)
    key = Link(KmsKey, "keyId")
    grantee = text("granteePrincipal")
