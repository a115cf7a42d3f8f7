"""Compiler output from ten public bug reports, with paths shortened. Model-labelled."""

# ruff: noqa: RUF001  (compilers print curly quotes)
import pytest
from minitorch_conformance.lookup.search import search

MACRO = "dispatch.macro-deprecates-type"
TYPE_IS_DEPRECATED = (
    "warning: ‘at::DeprecatedTypeProperties& at::Tensor::type() const’ is deprecated: "
    "Tensor.type() is deprecated. Instead use Tensor.options() [-Wdeprecated-declarations]\n"
)
REPORTS = {
    "NVIDIA/apex#1897": (
        MACRO,
        "ATen/Dispatch.h:199:48: error: cannot convert ‘const at::DeprecatedTypeProperties’ to "
        "‘c10::ScalarType’\n"
        "    199 |     at::ScalarType _st = ::detail::scalar_type(the_type);     \\\n"
        "        |                                                ^~~~~~~~",
    ),
    "IDEA-Research/X-Pose#45": (
        MACRO,
        "E:\\X-Pose\\ms_deform_attn_cuda.cu(134): error: no suitable conversion function from "
        '"const at::DeprecatedTypeProperties" to "c10::ScalarType" exists\n'
        "          [&] { const auto& the_type = value.type(); constexpr const char*",
    ),
    "IDEA-Research/GroundingDINO#462": (
        MACRO,
        "ms_deform_attn_cuda.cu(66): error: no suitable conversion function from\n"
        '"const at::DeprecatedTypeProperties" to "torch::headeronly::ScalarType" exists',
    ),
    "sjtu-medialab/RwkvCompress#9": (
        MACRO,
        "error: no suitable conversion function from\n"
        '"const at::DeprecatedTypeProperties"\nto "c10::ScalarType" exists',
    ),
    "NVIDIA/apex#1645": (
        "type.tells-backend-and-scalar-type",
        f"csrc/fused_dense.cpp:159:94: {TYPE_IS_DEPRECATED}"
        "    159 |   AT_DISPATCH_FLOATING_TYPES_AND2(at::ScalarType::Half, "
        'at::ScalarType::BFloat16, input.type(), "linear_bias_backward", [&] {\n'
        "        |                                        ^",
    ),
    "zeliu98/CloserLook3D#16": (
        "type.tells-backend-and-scalar-type",
        f"group_points.cpp:23:19: {TYPE_IS_DEPRECATED}"
        "   if (points.type().is_cuda()) {\n                   ^",
    ),
    "facebookresearch/maskrcnn-benchmark#711": (
        "dispatch.type-has-no-scalar-type",
        'csrc/type_shim.h(13): error: class "at::Type" has no member "scalarType"',
    ),
    "walktree/libtorch-yolov3#11": (
        "dispatch.no-factories-through-type",
        "error: ‘class at::DeprecatedTypeProperties’ has no member named ‘tensorFromBlob’\n"
        "     at::Tensor weights = torch::CPU(torch::kFloat32).tensorFromBlob(weights_src,",
    ),
    "pytorch/pytorch#10698": (
        "backend.to-backend-refuses-kcpu",
        "ProcessGroupNCCLTest.cpp:99:49: error: no matching function for call to "
        "‘at::Tensor::toBackend(const at::DeviceType&)’\n"
        "       outputs[i] = inputs_[i].toBackend(at::kCPU);\n"
        "                                                 ^",
    ),
    "Angel-ML/PyTorch-On-Angel#112": (
        "variable.downcast-is-the-same-object",
        "model.h:71:33: error: ‘as_variable_ref’ is not a member of ‘torch::autograd’\n"
        "         return torch::autograd::as_variable_ref(p.value);",
    ),
}


@pytest.mark.parametrize("report", REPORTS)
def test_the_right_clause_comes_first(report):
    clause, log = REPORTS[report]
    assert [match.message.clause.id for match in search(log)][:1] == [clause]
