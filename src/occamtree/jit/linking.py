"""Compiling a routine only as far as the kernels that call it need.

Numba optimises each function and makes machine code of it, and then does both again inside every
caller. Nothing runs a routine's own copy, and leaving it out saves a third of the time to compile.
`pipeline_class` is Numba's documented way in, but the library's attributes are private: so the
versions of Numba that may be installed are those that were tested.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes

_NEEDLESS = NopythonRewrites, InlineClosureLikes  # no routine has array expressions or closures


class _Library(JITCodeLibrary):
    """A routine's code, kept as LLVM's intermediate form and never optimised by itself."""

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()  # what callers link in
        _set_linkage(self._shared_module, "linkonce_odr")
        _set_linkage(self._final_module, "available_externally")  # gets no machine code


class ForLinking(Compiler):
    """Numba's usual compiler, with that library, and without the passes that no routine needs."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Library(self.state.targetctx.codegen(), "routine")

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (compiler_pass, description)
            for compiler_pass, description in pipeline.passes
            if compiler_pass not in _NEEDLESS
        ]
        pipeline.finalize()
        return [pipeline]


def _set_linkage(module: Any, linkage: str) -> None:
    """Tell LLVM how to link each function that the module defines."""
    for function in module.functions:
        if not function.is_declaration:
            function.linkage = linkage
