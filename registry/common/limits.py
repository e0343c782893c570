"""Every limit on size, in one place. docs/limits.md states them for users."""

MIB = 1 << 20

YAML_BYTES = 1 * MIB
SOURCE_BYTES = 4 * MIB  # C++, JSON and platform .ini files
CASE_FILE_BYTES = 32 * MIB
NESTING = 64  # levels of YAML, JSON or a csv cell
YAML_NODES = 100_000  # after aliases are expanded
ROWS = 10_000  # of one chip, after cross products
PORTS = 256
OPTIONAL_INPUTS = 6  # whose every combination is checked and generated; each doubles the work
SLOTS = 300_000  # signatures times ports, over a whole file
EXPRESSION_DEPTH = 64
EXPRESSION_NODES = 5_000
RANK = 32
TENSOR_BYTES = 8192 * MIB  # of one tensor that the simulator creates
PROBLEMS = 200  # reported for one document
WHERE_CHARACTERS = 400
NAME_CHARACTERS = 128
LIST_LENGTH = 4_096  # members of a plain list in compute:, and parts of a split
CPP_STEPS = 150_000  # to preprocess one C++ file, and again to evaluate it
CELL_CHARACTERS = 500_000  # in one cell of a case file
KERNEL_SECONDS = 20  # the default time limit of a launch, before the allowance for its tensors
REPOSITORY_FOLDERS = 50_000  # searched for a header or a source that a project needs
COMPILE_SECONDS = 120
KERNEL_JOBS = 64  # of one call of a generated kernel: stages, list members and parts that are moved
KERNEL_RANK = 8  # axes of such a job, once neighbours are merged
DEVICE_BLOCKS = 4_096  # from aclrtMalloc, at one time
PROGRAM_FILES = 50_000  # in a folder that `exec` copies
PROGRAM_BYTES = 4096 * MIB  # of those files
BUILD_SECONDS = 1_800  # for CMake to configure such a folder, and again to build it
BLOCK_DIM = 65_535
CASE_ELEMENTS = 1 << 24  # the default cap on the inputs, or the outputs, of one test case
ONNX_NODES = 1_000_000  # that the functions of one model expand to
ONNX_INTEGER_TERMS = 2**15  # in one sum of 8-bit products, which a chip adds up in float32
JSON_ELEMENTS = 4096  # of an output whose values `run --json` prints
CACHE_BYTES = 2048 * MIB  # of built kernels
