"""Cases of other rules that use a retired Kubernetes version."""

from .case import WARN, expect_also

expect_also("tags-node-cluster-with_unknown_user_data_on_old_kubernetes", "cluster-version", WARN)
