"""The kinds of finding. Their names are stable, since CI files and baselines hold them."""

from typing import NamedTuple

from opsmith.registry.importers.findings import Finding

SEVERITIES = ("low", "medium", "high")


class Kind(NamedTuple):
    severity: str
    summary: str


KINDS = {
    "unreadable": Kind("high", "A file could not be evaluated, so it was not checked"),
    "list_length": Kind("high", "DataType and Format lists differ in length"),
    "missing_list": Kind("high", "A port is left with no dtypes or no formats"),
    "op_build_rejects": Kind("high", "op_build would fail to write the ops-info file"),
    "aclnn_rejects": Kind("high", "op_build would fail to generate the aclnn API"),
    "inferred_dtype_not_in_def": Kind("high", "InferDataType gives outputs that no row has"),
    "ignored_call": Kind("medium", "CANN ignores a call"),
    "chip_replaced": Kind("medium", "A second AddConfig replaces a chip's config"),
    "chip_adds_port": Kind("medium", "A chip's config names a port that the operator lacks"),
    "follow_misses_override": Kind("medium", "A chip changes a port but not its follower"),
    "unknown_shape_length": Kind("medium", "UnknownShapeFormat does not have one format a row"),
    "override_resets": Kind("low", "A chip's override drops what it does not repeat"),
    "lists_multiply": Kind("low", "Two equal DataTypeLists multiply instead of pairing up"),
    "unused_default": Kind("low", "A required attribute has a default"),
    "duplicate_rows": Kind("low", "A chip lists the same row twice"),
    "unknown_chip": Kind("low", "A chip's name is not one that opsmith knows"),
    "proto_port_count": Kind("high", "The prototype has more or fewer ports"),
    "proto_attr_default": Kind("high", "The prototype gives an attribute another default"),
    "proto_attr_type": Kind("high", "The prototype gives an attribute another type"),
    "proto_attr_names": Kind("medium", "The prototype has other attributes, or another order"),
    "proto_param_type": Kind("medium", "The prototype differs on required, optional or dynamic"),
    "def_dtype_not_in_proto": Kind("medium", "The prototype refuses a dtype of the definition"),
    "proto_port_name": Kind("low", "The prototype names a port differently"),
    "proto_attr_required": Kind("low", "An attribute is required in only one of the two"),
    "binary_port_count": Kind("high", "The binary list has more or fewer ports"),
    "def_rows_without_binary": Kind("high", "No binary is built for some rows"),
    "binary_rows_not_in_def": Kind("medium", "A binary is built for dtypes that no row has"),
    "binary_chip_not_in_def": Kind("medium", "There is a binary list for a chip with no config"),
    "binary_port_name": Kind("low", "The binary list names a port differently"),
}


def severity_of(finding: Finding) -> str:
    return "low" if finding.is_minor else KINDS[finding.kind].severity
