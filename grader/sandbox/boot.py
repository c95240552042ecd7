"""The script that starts a sandbox interpreter: `python -S boot.py MODE CHANNEL LIBRARY...`."""

import gc
import os
import sys
from types import ModuleType

if __name__ == "__main__":
    gc.disable()  # until the imports are done
    sys.path[:] = sys.argv[3:]
    # The folder that holds the grader may hold the answers too, so it stays off the import path.
    sys.modules["grader"] = ModuleType("grader")
    sys.modules["grader"].__path__ = [os.path.dirname(os.path.dirname(os.path.abspath(__file__)))]

    from grader.sandbox.child.start import main

    main(sys.argv[1], sys.argv[2])
