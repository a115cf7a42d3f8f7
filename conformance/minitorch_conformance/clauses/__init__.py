"""The specification. Chapters are listed in an order in which they can be implemented."""

from minitorch_conformance.clauses import (
    backends,
    cuda,
    devices,
    dispatch,
    downstream,
    dtypes,
    edges,
    flat_constructor,
    gradients,
    properties,
    scalar_types,
    short_names,
    tensor_dtypes,
    tensor_shapes,
    variables,
    versions,
)

CHAPTERS = (
    devices.chapter,
    scalar_types.chapter,
    dtypes.chapter,
    tensor_shapes.chapter,
    tensor_dtypes.chapter,
    flat_constructor.chapter,
    properties.chapter,
    backends.chapter,
    short_names.chapter,
    dispatch.chapter,
    gradients.chapter,
    variables.chapter,
    edges.chapter,
    versions.chapter,
    downstream.of_dtype,
    downstream.of_type,
    cuda.backends,
    cuda.moves,
)

CLAUSES = {clause.id: clause for chapter in CHAPTERS for clause in chapter.clauses}
