"""The dispatch macros, and the advice for names that no longer compile."""

import numpy as np
import pytest

from minitorch.cpp import at, torch


@pytest.mark.parametrize(
    ("macro", "names"),
    [
        (at.dispatch_floating_types, "float32 float64"),
        (at.dispatch_floating_types_and_half, "float16 float32 float64"),
        (at.dispatch_complex_types, "complex64 complex128"),
        (at.dispatch_floating_and_complex_types, "float32 float64 complex64 complex128"),
        (at.dispatch_integral_types, "uint8 int8 int16 int32 int64"),
        (at.dispatch_all_types, "uint8 int8 int16 int32 int64 float32 float64"),
        (at.dispatch_all_types_and_half, "uint8 int8 int16 int32 int64 float16 float32 float64"),
    ],
)
def test_each_macro_has_its_cases(macro, names):
    served = []
    for scalar_type in at.ScalarType:
        try:
            served.append(macro(scalar_type, "kernel", lambda scalar_t: np.dtype(scalar_t).name))
        except NotImplementedError as error:
            assert f"\"kernel\" not implemented for '{scalar_type}'" in str(error)
    assert served == names.split()


def test_the_warning_for_a_type_points_at_the_caller():
    with pytest.warns(DeprecationWarning, match="scalar_type") as caught:
        assert at.dispatch_all_types(at.ones([1]).type(), "kernel", lambda t: t) is np.float32
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("old", "advice"),
    [
        (lambda: at.kSparseCPU, r"Backend\.SparseCPU"),
        (lambda: torch.kSparseCUDA, r"Backend\.SparseCUDA"),
        (lambda: at.Device.backend_to_type, "backend_to_device_type"),
        (lambda: at.ones([1]).dispatch_type().scalar_type(), "ask the tensor"),
        (lambda: at.ones([1]).type().tensor_from_blob, "from_blob"),
        (lambda: at.ones([1]).type().add, "method of the tensor"),
        (lambda: torch.ones([1]).get(), "grad_fn"),
    ],
)
def test_a_removed_name_says_what_replaces_it(old, advice):
    with pytest.raises(AttributeError, match=advice):
        old()


def test_a_backend_lets_a_foreign_class_answer_a_comparison():
    class Anything:
        def __eq__(self, other):
            return True

    assert at.Backend.CPU == Anything()  # noqa: SIM300
    assert at.Backend.CPU != "CPU"
    assert at.Backend.CPU != at.Backend.CUDA
