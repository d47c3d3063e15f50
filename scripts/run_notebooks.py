"""Execute notebooks and store their outputs in place."""

import sys
import time

import nbclient
import nbformat


def executed(path):
    """The notebook after a run from top to bottom. A cell that fails raises an error."""
    notebook = nbformat.read(path, as_version=4)
    return nbclient.NotebookClient(notebook, timeout=300, record_timing=False).execute()


if __name__ == "__main__":
    for path in sys.argv[1:]:
        start = time.perf_counter()
        nbformat.write(executed(path), path)
        print(f"{path}: {time.perf_counter() - start:.0f} s")
