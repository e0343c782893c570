"""The rules that a kernel can break, each of one kind of fault. docs/faults.md describes them."""

from collections.abc import Iterable

from opsmith.registry.common.errors import InputError, suggestion

# Wrong on a chip, or outside the tensors given.
_FAULTS = {
    "ub_overflow": """
        memory_overflow pool_overflow too_many_buffers no_work_room select_scratch
    """,
    "out_of_bounds": """
        outside_buffer outside_tensor padded_store no_memory store_to_input offset_overflow
        work_too_small operand_size
    """,
    "misaligned": """
        misaligned partial_repeat odd_count
    """,
    "uninitialized_read": """
        junk_in_output junk_scalar junk_address missing_unaligned_pre unset_variable
    """,
    "unwritten_output": """
        unwritten_output missing_unaligned_post
    """,
    "core_overlap": """
        overlapping_stores shared_cache_line
    """,
    "race": """
        unordered_pipes missing_scalar_flag missing_vector_barrier missing_pipe_barrier
        missing_local_barrier unordered_cores use_after_free overlapping_operands second_pipe
        unflushed_store stale_cache_line stale_write_back work_overlaps unordered_threads
        missing_stream_sync
    """,
    "deadlock": """
        flag_never_set flag_set_twice no_event_id no_free_buffer queue_empty queue_full
        unit_flag_never_set matmul_not_ready
        sync_never_met too_many_blocks unpaired_mutex flag_not_cleared missed_thread_barrier
    """,
    "leak": """
        tensor_not_freed double_free wrong_queue flag_left_set atomic_left_on counter_mode_left_on
        loop_mode_left_on enqueued_twice
    """,
    "unsupported_instruction": """
        missing_call unsupported_dtype unsupported_cast invalid_argument mask_too_long
        too_many_repeats scalar_barrier not_modelled outside_vector_function unpaired_squeeze
        standard_library language_feature double_arithmetic too_many_threads wrong_position
        invalid_tiling
    """,
    "crash": """
        crash trap host_access
    """,
    "timeout": """
        timeout
    """,
}
# These may be wrong, or neither the vendor's documents nor its source confirm that they are.
_WARNINGS = {
    "ub_overflow": "select_reserve no_room_for_cache",
    "out_of_bounds": "store_to_state signed_overflow beyond_tensor_size unused_overrun",
    "misaligned": "partial_block",
    "unwritten_output": "unused_output",
    "core_overlap": "same_values_stored",
    "unsupported_instruction": """
        empty_mask half_arithmetic scalar_cast outside_range inexact_algorithm default_launch_bound
        atomic_dtype debug_assertion wrong_core
    """,
    "race": """
        undefined_overlap undocumented_in_place idle_pipe early_overwrite incidental_order
        freed_tensor
    """,
    "deadlock": "flag_may_overflow preset_flag repeated_flag divergent_barrier",
    "leak": "tensor_kept cross_flag_left_set",
    "crash": "division_by_zero",
}

KINDS = tuple(_FAULTS)
KIND_OF = {
    rule: kind
    for table in (_FAULTS, _WARNINGS)
    for kind, rules in table.items()
    for rule in rules.split()
}
WARNING_RULES = frozenset(rule for rules in _WARNINGS.values() for rule in rules.split())


def check_allowed(names: Iterable[str]) -> tuple[str, ...]:
    names = tuple(names)
    for name in names:
        if name not in KIND_OF and name not in KINDS:
            known = [*KIND_OF, *KINDS]
            raise InputError(f"allow: there is no rule or kind '{name}'{suggestion(name, known)}")
    return names


def is_warning(rule: str, allowed: Iterable[str]) -> bool:
    return rule in WARNING_RULES or any(name in (rule, KIND_OF[rule]) for name in allowed)
