"""The C API as Python functions over NumPy arrays, derived from its description.

`lib.reduce(lib.SUM, x, [0], 0)` calls tsr_reduce. Leave out the context, out-parameters and the
count in front of a list; None for a list of axes means all. Arrays are shared with their strides, and
a Python number becomes a tsr_number. Tensors come back as arrays, and errors as `Refused`.
"""

import ctypes
import os
import re
from functools import partial

import numpy as np

from description import ROOT, Api

API = Api()
LIBRARY = os.environ.get("TENSOR_LIBRARY", str(ROOT / "build/release/lib/libtensor.so"))
CONSTANTS = {name: constant.value for name, constant in API.constants.items()}
WIDE_TYPES = {
    "double": ctypes.c_double,
    "int64_t": ctypes.c_int64,
    "size_t": ctypes.c_size_t,
    "tsr_deleter": ctypes.c_void_p,
    "uint64_t": ctypes.c_uint64,
    "void": None,
}
LIST_ITEMS = {"char": ctypes.c_char_p, "int32_t": ctypes.c_int32, "int64_t": ctypes.c_int64}
UNARY, BINARY = ([each.name for each in API.groups[group].constants] for group in ("unary_op", "binary_op"))


class Refused(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


class Handle:
    """Owns one reference, and keeps alive the array that it may share."""

    def __init__(self, address, release, shared=None):
        self._as_parameter_ = ctypes.c_void_p(address)
        self.release = release
        self.shared = shared

    def __del__(self):
        self.release(self)


class Library:
    def __init__(self, path, threads):
        self.native = ctypes.CDLL(path)
        self.prototypes = {
            name: (function.returns, [(re.sub("^(const|struct) ", "", kind), each) for kind, each in function.in_c])
            for name, function in API.functions.items()
        }
        self.context = None
        self.context = self.context_create(np.array([8, threads], np.int32).tobytes())

    def __getattr__(self, name):
        return CONSTANTS[name] if name.isupper() else partial(self.call, name)

    def raw(self, name):
        """The C function itself."""
        result, parameters = self.prototypes[name]
        function = getattr(self.native, f"tsr_{name}")
        function.restype = ctypes.c_char_p if result == "const char*" else c_type(result)
        function.argtypes = [c_type(kind) for kind, _ in parameters]
        return function

    def marshal(self, name, arguments):
        """C's arguments, the kind and place of each result, and the handles that must outlive the call."""
        _, parameters = self.prototypes[name]
        given, passed, borrowed, outs = iter(arguments), [], [], []
        remaining = iter(enumerate(parameters))
        for position, (kind, parameter) in remaining:
            following = parameters[position + 1][0] if position + 1 < len(parameters) else ""
            if kind == "tsr_context*":
                passed.append(self.context)
            elif parameter == "out_count":
                count = next(given)
                listed = (ctypes.c_void_p * count)()
                outs += [("tsr_tensor", ctypes.c_void_p.from_buffer(listed, 8 * i)) for i in range(count)]
                passed += [count, listed]
                next(remaining)
            elif kind.endswith("**"):
                outs.append((kind.rstrip("*"), ctypes.c_void_p()))
                passed.append(ctypes.byref(outs[-1][1]))
            elif kind == "int32_t" and re.search("rank|_count", parameter) and following.endswith("*"):
                passed += self.counted(following, next(given), borrowed)
                next(remaining)
            else:
                passed.append(self.convert(kind, next(given), borrowed))
        return passed, outs, borrowed

    def call(self, name, *arguments):
        passed, outs, borrowed = self.marshal(name, arguments)
        returned = self.raw(name)(*passed)
        if self.prototypes[name][0] != "tsr_error*":
            return returned
        self.check(returned)
        made = [self.adopt(kind, out.value, borrowed) for kind, out in outs]
        return made[0] if len(made) == 1 else tuple(made)

    def check(self, error):
        if error:
            refusal = Refused(self.raw("error_status")(error), self.raw("error_message")(error).decode())
            self.raw("error_release")(error)
            raise refusal

    def counted(self, kind, items, borrowed):
        if items is None:
            return [self.ALL_AXES, None]
        item_kind = re.match(r"\w+", kind)[0]
        if item_kind == "tsr_tensor":
            items = [self.convert("tsr_tensor*", item, borrowed)._as_parameter_ for item in items]
        elif item_kind == "char":
            items = [item.encode() for item in items]
        return [len(items), (LIST_ITEMS.get(item_kind, ctypes.c_void_p) * len(items))(*items)]

    def convert(self, kind, value, borrowed):
        if kind == "tsr_tensor*" and value is not None:
            borrowed.append(self.tensor(value))
            return borrowed[-1]
        if kind == "tsr_dtype":
            return dtype_code(value)
        return os.fsencode(value) if kind == "char*" else value

    def tensor(self, value):
        """A handle on an array, a NumPy scalar or a Python number."""
        if isinstance(value, Handle):
            return value
        x, out = np.asarray(value), ctypes.c_void_p()
        if isinstance(value, np.ndarray | np.generic):
            low, high = np.lib.array_utils.byte_bounds(x) if x.size else (x.ctypes.data,) * 2
            shape = np.array(x.shape, np.int64)
            strides = np.array(x.strides, np.int64) // x.itemsize
            layout = x.ndim, shape.ctypes.data, strides.ctypes.data, low, high - low, x.ctypes.data - low
            flags = 0 if x.flags.writeable else self.WRAP_READ_ONLY
            error = self.raw("wrap")(None, dtype_code(x.dtype), *layout, flags, None, None, ctypes.byref(out))
        else:
            error = self.raw("number")(None, dtype_code(x.dtype), x.ctypes.data, ctypes.byref(out))
        self.check(error)
        return Handle(out.value, self.raw("release"), x)

    def adopt(self, kind, address, borrowed):
        if not kind.startswith("tsr_"):
            return address
        if kind != "tsr_tensor":
            return Handle(address, self.raw(f"{kind.removeprefix('tsr_')}_release"))
        handle = Handle(address, self.raw("release"), borrowed)
        dtype = np.dtype(self.raw("dtype_name")(self.raw("dtype_of")(handle)).decode())
        shape, strides = (
            ctypes.cast(self.raw(accessor)(handle), ctypes.POINTER(ctypes.c_int64))[: self.raw("rank")(handle)]
            for accessor in ("shape", "strides")
        )
        if 0 in shape:
            return np.empty(shape, dtype)
        handle.__array_interface__ = {
            "version": 3,
            "typestr": dtype.str,
            "shape": tuple(shape),
            "strides": tuple(stride * dtype.itemsize for stride in strides),
            "data": (self.raw("data")(handle), not self.raw("is_writable")(handle)),
        }
        return np.asarray(handle)


def c_type(kind):
    return ctypes.c_void_p if "*" in kind else WIDE_TYPES.get(kind, ctypes.c_int32)


def dtype_code(dtype):
    return CONSTANTS[np.dtype(dtype).name.upper()]


lib = Library(LIBRARY, threads=2)
