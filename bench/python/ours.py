"""libtensor as a contender. Arguments are converted once, so a timed call is one crossing, or two to release."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from library import ROOT, Library
from race import Array, Contender


class Ours:
    def __init__(self, threads: int) -> None:
        self.lib = Library(str(ROOT / "build/release/lib/libtensor.so"), threads)

    def into(self, name: str, *arguments: Any) -> Contender:
        """For a function whose last argument is the array that it fills."""
        return Contender(self._bind(name, arguments), lambda _: arguments[-1])

    def allocating(self, name: str, *arguments: Any, sparse: bool = False) -> Contender:
        """For a function that makes a tensor, or a sparse one whose values are the answer."""
        made = ctypes.c_void_p()
        run = self._bind(name, (*arguments, ctypes.byref(made)))
        release = self.lib.raw("sparse_release" if sparse else "release")

        def call() -> None:
            # The last answer lives until now, so that it can be read.
            release(made)
            run()

        def read(_: object) -> Array:
            handle = self.lib.adopt("tsr_sparse" if sparse else "tsr_tensor", made.value, [])
            made.value = None
            return np.asarray(self.lib.sparse_values(handle) if sparse else handle)

        return Contender(call, read)

    def _bind(self, name: str, arguments: tuple[Any, ...]) -> Callable[[], None]:
        function, check = self.lib.raw(name), self.lib.check
        converted = [self.lib.context, *map(self._convert, arguments)]

        def call() -> None:
            if error := function(*converted):
                check(error)

        return call

    def _convert(self, argument: Any) -> Any:
        """Takes an array for a tensor, a list of them for a C array of tensors, and a name for a constant."""
        if isinstance(argument, list):
            handles = [self.lib.tensor(x) for x in argument]
            pointers: Any = (ctypes.c_void_p * len(handles))(*(handle._as_parameter_ for handle in handles))
            pointers.owners = handles
            return pointers
        if isinstance(argument, str):
            return getattr(self.lib, argument)
        return self.lib.tensor(argument) if isinstance(argument, np.ndarray) else argument
