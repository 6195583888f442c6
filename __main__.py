import gc
import sys

# Pulumi installs a pack without compiling it, and many CI images forbid caching bytecode, which would then
# cost more on every preview than the rules do. The process lives for one preview, so it need not collect either.
sys.dont_write_bytecode = False
gc.disable()

from policies import serve  # noqa: E402

serve()
