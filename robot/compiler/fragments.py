"""Makes numba optimise a whole loop once, instead of once for every kernel in it.

numba turns each function into optimised machine code, and does so again for each caller, with the
callee linked in. Kernels nest ten deep and only the outermost is ever run, so that would double
the time to compile. The price: a compiled kernel cannot print, and raises only constant messages.
"""

from typing import Any, Self

from numba.core import codegen, compiler


class _FragmentCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        state = self.state
        state.library = _Fragment(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()


class _Fragment(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that can be linked into a caller, and not run by itself."""

    @property
    def codegen(self) -> Self:
        return self  # numba asks it only to `set_env`.

    def set_env(self, name: str, environment: object) -> None:
        pass

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}  # For all that is compiled.
FRAGMENT_OPTIONS = {**OPTIONS, "pipeline_class": _FragmentCompiler}
