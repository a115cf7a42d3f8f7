"""Devices, backends, dtypes and options: the details that no clause states."""

import pickle

import numpy as np
import pytest

import minitorch as torch
from minitorch import Backend, Device, DeviceType, Layout, ScalarType, TensorOptions, TypeMeta
from minitorch.core.backend import backend_of, backend_to_layout
from minitorch.core.deprecated_type_properties import get_deprecated_type_properties
from minitorch.core.limits import as_element, check_fits
from minitorch.core.promotion import accumulation_dtype


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (("cuda", 0), "device(type='cuda', index=0)"),
        (("cuda:10",), "device(type='cuda', index=10)"),
        ((1,), "device(type='cuda', index=1)"),
        ((Device("cuda:1"),), "device(type='cuda', index=1)"),
        ((DeviceType.CUDA, -1), "device(type='cuda')"),
        ((DeviceType.CPU, 0), "device(type='cpu', index=0)"),
    ],
)
def test_ways_to_name_a_device(arguments, text):
    device = Device(*arguments)
    assert repr(device) == text
    assert pickle.loads(pickle.dumps(device)) == device


@pytest.mark.parametrize("arguments", [("cuda:0", 1), ("cuda", -1), (DeviceType.CPU, 1), (-1,)])
def test_a_bad_device_index(arguments):
    with pytest.raises(RuntimeError, match="index"):
        Device(*arguments)


def test_what_has_no_backend():
    with pytest.raises(RuntimeError, match="no backend serves"):
        backend_of(DeviceType.PrivateUse1, Layout.Sparse)
    with pytest.raises(TypeError, match="DeviceType"):
        torch.device_type_to_backend(Backend.CPU)
    with pytest.raises(TypeError, match="not a Backend"):
        torch.ones(1).type().to_backend(ScalarType.Char)  # which has the number of Backend.CUDA
    assert torch.backend_to_cuda(Backend.Undefined) is Backend.Undefined
    assert backend_to_layout(Backend.Undefined) is Layout.Strided


def test_undefined_values_print_as_upstreams_do():
    assert (str(Backend.Undefined), f"{ScalarType.Undefined}") == (
        "UNKNOWN_BACKEND",
        "UNKNOWN_SCALAR",
    )
    assert f"{ScalarType.Int:>5}" == "  Int"
    for half in [(Backend.Undefined, ScalarType.Int), (Backend.CPU, ScalarType.Undefined)]:
        assert str(get_deprecated_type_properties(*half)) == "UndefinedType"


def test_properties_take_only_a_backend_and_a_scalar_type():
    for wrong in [(DeviceType.CPU, ScalarType.Int), (Backend.CPU, torch.int32)]:
        with pytest.raises(TypeError):
            torch.DeprecatedTypeProperties(*wrong)
    sparse_gpu = get_deprecated_type_properties(Backend.SparseCUDA, ScalarType.Int)
    assert sparse_gpu.options().backend() is Backend.SparseCUDA


def test_options_are_values():
    options = (
        TensorOptions(torch.int32).device("cuda", 1).layout(Layout.Sparse).requires_grad(False)
    )
    same = TensorOptions(Layout.Sparse).requires_grad(False).device("cuda:1").dtype(ScalarType.Int)
    assert len({options, same, TensorOptions(options)}) == 1
    assert options != TensorOptions()
    assert repr(options) == (
        "TensorOptions(dtype=int32, device=cuda:1, layout=Sparse, requires_grad=False)"
    )
    for field in ("dtype", "device", "layout", "requires_grad"):
        assert getattr(options, f"has_{field}")()
        assert not getattr(TensorOptions(), f"has_{field}")()


@pytest.mark.parametrize("numpy", [object, "U0", "(2,)f4", np.dtype("f4").newbyteorder()])
def test_an_open_type_must_be_plain_bytes(numpy):
    with pytest.raises(TypeError, match="plain, native bytes"):
        TypeMeta.make(numpy)


def test_facts_of_a_dtype():
    for dtype in (torch.float32, torch.bfloat16, TypeMeta.make("U3")):
        assert pickle.loads(pickle.dumps(dtype)) is dtype
    text = TypeMeta.make("U3")
    assert (text.itemsize, text.is_floating_point, text.is_complex) == (12, False, False)
    assert (repr(text), text == None) == ("minitorch.<U3", False)  # noqa: E711
    assert [t.is_signed for t in (torch.bool, torch.uint8, torch.int8)] == [False, False, True]
    assert (torch.cfloat.to_real(), torch.cdouble.to_real()) == (torch.float32, torch.float64)
    assert (torch.float.to_complex(), torch.double.to_complex()) == (torch.cfloat, torch.cdouble)
    assert [torch.zeros(1, dtype=t).dtype for t in (int, float)] == [torch.int64, torch.float64]
    with pytest.raises(TypeError, match="expected a dtype"):
        torch.zeros(1, dtype=str)


@pytest.mark.parametrize(
    ("a", "b", "result"),
    [
        (torch.bool, torch.uint8, torch.uint8),
        (torch.float16, torch.bfloat16, torch.float32),
        (torch.float64, torch.complex64, torch.complex128),
        (torch.int64, torch.complex64, torch.complex64),
        (torch.float16, torch.complex128, torch.complex128),
    ],
)
def test_promotion_beyond_the_first_eight_types(a, b, result):
    assert torch.promote_types(a, b) is torch.promote_types(b, a) is result


def test_an_open_type_has_no_promotion():
    with pytest.raises(RuntimeError, match="no promotion"):
        torch.promote_types(TypeMeta.make("U3"), torch.float32)
    with pytest.raises(RuntimeError, match="no promotion"):
        torch.ones(2) + torch.empty((), dtype=TypeMeta.make("U3"))


@pytest.mark.parametrize(
    ("dimensioned", "other", "result"),
    [
        (torch.float32, torch.float64, torch.float32),
        (torch.int8, torch.float64, torch.float64),
        (torch.float64, torch.complex64, torch.complex128),
        (torch.float32, torch.complex128, torch.complex64),
        (torch.int8, torch.complex128, torch.complex128),
        (torch.int8, 2, torch.int8),
        (torch.bool, 2, torch.int64),
        (torch.bool, True, torch.bool),
        (torch.int8, 1j, torch.complex64),
    ],
)
def test_a_lesser_operand_counts_only_for_its_category(dimensioned, other, result):
    lesser = torch.ones((), dtype=other) if isinstance(other, TypeMeta) else other
    assert torch.result_type(torch.ones(1, dtype=dimensioned), lesser) is result


def test_operands_of_one_rank_are_promoted_together():
    wide, narrow = torch.ones(1, dtype=torch.int64), torch.ones(1, dtype=torch.int8)
    assert torch.result_type(wide, narrow) is torch.result_type(narrow, wide) is torch.int64


def test_the_default_dtype_reaches_decisions_already_made():
    assert (torch.ones(1, dtype=torch.int8) * 0.5).dtype is torch.float32
    torch.set_default_dtype(torch.float64)
    try:
        assert (torch.ones(1, dtype=torch.int8) * 0.5).dtype is torch.float64
        assert torch.finfo().bits == 64
    finally:
        torch.set_default_dtype(torch.float32)
    for wrong in (torch.int32, float):
        with pytest.raises(TypeError, match="floating-point"):
            torch.set_default_dtype(wrong)


def test_only_sixteen_bit_floats_are_summed_wider():
    dtypes = [torch.float16, torch.bfloat16, torch.int16, torch.float64]
    wider = [torch.float32, torch.float32, torch.int16, torch.float64]
    assert list(map(accumulation_dtype, dtypes)) == wider


def test_limits():
    assert repr(torch.iinfo(torch.int8)) == "iinfo(min=-128, max=127, dtype=int8)"
    assert torch.iinfo(torch.int8).bits == 8
    half = torch.finfo(torch.float16)
    assert (half.bits, half.eps, half.min, half.max) == (16, 2**-10, -65504, 65504)
    assert (half.tiny, half.smallest_normal, half.resolution) == (2**-14, 2**-14, 0.001)
    assert (torch.finfo(torch.bfloat16).eps, torch.finfo(torch.cfloat).dtype) == (2**-7, "float32")
    for info, wrong in [(torch.finfo, torch.int8), (torch.iinfo, torch.bool), (torch.iinfo, int)]:
        with pytest.raises(TypeError, match="needs a"):
            info(wrong)


@pytest.mark.parametrize(
    ("dtype", "fitting", "overflowing"),
    [
        (torch.int8, [-128, 127, 1.9], [-129, 128, np.int64(128), torch.nan, torch.inf, 1j]),
        (torch.uint8, [-255, 0.0, 255], [-256, -1.0, 256]),
        (torch.float16, [65504, torch.nan, -torch.inf, 1 + 0j], [1e5, -1e5, 1j]),
        (torch.complex64, [1j, torch.inf], [1e39]),
        (torch.bool, [300, 1j], []),
    ],
)
def test_which_numbers_fit(dtype, fitting, overflowing):
    for value in fitting:
        check_fits(value, dtype)
    for value in overflowing:
        with pytest.raises(RuntimeError, match="without overflow"):
            check_fits(value, dtype)


def test_a_number_is_stored_as_c_would_cast_it():
    values = [-(2**63), -129, -1.9, 128, 2**64 - 1]
    assert [as_element(value, torch.int8) for value in values] == [0, 127, -1, -128, -1]
    assert [as_element(2 + 1j, t) for t in (torch.bool, torch.half, torch.cfloat)] == [1, 2, 2 + 1j]
    for too_wide in (-(2**63) - 1, 2**64):
        with pytest.raises(OverflowError):
            as_element(too_wide, torch.int64)
