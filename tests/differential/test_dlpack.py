"""Exchanges with NumPy's own DLPack producer and consumer."""

import ctypes
import sys

import numpy as np
import pytest

from library import Refused, lib
from samples import DTYPES, assert_same

NAMES = {False: b"dltensor", True: b"dltensor_versioned"}
USED_NAMES = {False: b"used_dltensor", True: b"used_dltensor_versioned"}

new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(("PyCapsule_New", ctypes.pythonapi))
open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
rename_capsule = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_SetName", ctypes.pythonapi)
)

both_versions = pytest.mark.parametrize("versioned", [False, True], ids=["unversioned", "versioned"])


def imported(x, versioned):
    capsule = x.__dlpack__(max_version=(1, 0) if versioned else None)
    tensor = (lib.from_dlpack_versioned if versioned else lib.from_dlpack)(open_capsule(capsule, NAMES[versioned]))
    rename_capsule(capsule, USED_NAMES[versioned])
    return tensor


class Exported:
    def __init__(self, x, versioned):
        self.x, self.versioned = x, versioned

    def __dlpack__(self, **_):
        managed = (lib.to_dlpack_versioned if self.versioned else lib.to_dlpack)(self.x)
        return new_capsule(managed, NAMES[self.versioned], None)


def assert_shares(got, x):
    assert_same(got, x)
    if x.size:
        assert got.ctypes.data == x.ctypes.data
        assert all(a == b or length == 1 for a, b, length in zip(got.strides, x.strides, x.shape, strict=True))


@both_versions
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_round_trips_share_memory(samples, dtype, versioned):
    for shape in [(), (0, 3), *(samples.shape() for _ in range(8))]:
        x = samples.array(dtype, shape, special=True)
        ours = imported(x, versioned)
        assert_shares(ours, x)
        assert ours.flags.writeable
        assert_shares(np.from_dlpack(Exported(ours.base if x.size else ours, versioned)), x)


@both_versions
def test_an_array_lives_exactly_as_long_as_its_last_consumer(versioned):
    x = np.arange(6.0)
    alone = sys.getrefcount(x)
    back = np.from_dlpack(Exported(imported(x, versioned).base, versioned))
    assert sys.getrefcount(x) == alone + 1
    del back
    assert sys.getrefcount(x) == alone


@pytest.mark.parametrize("device_type", [3, 11], ids=["kDLCUDAHost", "kDLROCMHost"])
def test_pinned_memory_is_the_cpus(device_type):
    x = np.arange(6.0)
    tensor = lib.tensor(x)
    managed = lib.to_dlpack(tensor)
    ctypes.c_int32.from_address(managed + ctypes.sizeof(ctypes.c_void_p)).value = device_type
    assert_shares(lib.from_dlpack(managed), x)


def test_the_read_only_flag_crosses_both_ways():
    x = np.arange(6.0)
    assert np.from_dlpack(Exported(x, True)).flags.writeable
    x.flags.writeable = False
    ours = imported(x, True)
    assert not ours.flags.writeable
    assert not np.from_dlpack(Exported(ours.base, True)).flags.writeable
    with pytest.raises(Refused, match="read-only"):
        lib.to_dlpack(ours.base)


def test_a_broadcast_is_exported_read_only():
    stretched = lib.broadcast_to(np.arange(3), [2, 3])
    back = np.from_dlpack(Exported(stretched.base, True))
    assert_shares(back, stretched)
    assert not back.flags.writeable
