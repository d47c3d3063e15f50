"""How Numba compiles the kernels and caches them on disk.

Everything that relies on Numba's private options and classes is in this file. That is why
pyproject.toml has an upper bound on Numba: check this file before raising it.
"""

import contextlib
import hashlib
import pickle
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import numba
from numba.core import caching, codegen, compiler, config, event, serialize

from classical.kernels.digests import digest_of_sources
from classical.kernels.first_run import FirstRun

# Kernels allocate nothing, so they need no reference counts, which would cost more than their work.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_CHECKSUM_BYTES = hashlib.sha256().digest_size

event.register("numba:compile", FirstRun())


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It works in its caller's arrays, without the GIL."""
    # The cache is named after the function. With the digest in the name, a change to a
    # subroutine in another file cannot leave stale machine code in use.
    function.__qualname__ += f"_{digest_of_sources(function.__module__, __name__)}"
    compiled = numba.njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile on every run.
        compiled._cache = _CheckedCache(function)
    return cast(Function, compiled)


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _linked_into_kernels(function, forceinline=False)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A subroutine for inner loops, where a call would cost as much as its body."""
    return _linked_into_kernels(function, forceinline=True)


def _linked_into_kernels[Function: Callable[..., Any]](
    function: Function, forceinline: bool
) -> Function:
    options = _OPTIONS | {"forceinline": forceinline, "pipeline_class": _SubroutineCompiler}
    return cast(Function, numba.extending.register_jitable(**options)(function))


class _SubroutineCompiler(compiler.Compiler):  # type: ignore[misc]
    """Stops short of machine code, which is made once, for the whole kernel.

    Numba would optimise and translate each subroutine again for every caller above it, and that
    doubles the time of a first run.
    """

    def compile_extra(self, function: Any) -> Any:
        # Inner loops come out faster when they are optimised both before and after inlining.
        library = _Untranslated if self.state.flags.forceinline else _Unoptimised
        self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Untranslated(codegen.JITCodeLibrary):  # type: ignore[misc]
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Unoptimised(_Untranslated):
    def _optimize_final_module(self) -> None:
        pass


class _CheckedCache(caching.FunctionCache):  # type: ignore[misc]
    """One file for each set of argument types, under a checksum. A damaged one is compiled again.

    Numba's own cache would run damaged machine code. It also loads the whole compiler before
    reading a file, which takes a third of a short run.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        if b"NRT_" in code:  # It calls Numba's runtime, which loads with the compiler.
            context.refresh()
        return self._impl.rebuild(context, pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        code = serialize.dumps(self._impl.reduce(compiled))
        with contextlib.suppress(OSError):  # A full disk costs only the next run's time.
            self._impl.locator.ensure_cache_path()
            self._path(signature, compiled.codegen).write_bytes(
                hashlib.sha256(code).digest() + code
            )

    def _path(self, signature: Any, target: Any) -> Path:
        build = numba.__version__, target.magic_tuple(), config.BOUNDSCHECK, config.OPT
        variant = hashlib.sha256(repr((build, *map(str, signature))).encode()).hexdigest()
        return Path(self.cache_path, f"{self._impl.filename_base}.{variant[:10]}.nbc")
