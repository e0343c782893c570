// Calls a project's inference and tiling functions. host.py writes the call and reads the log.
#include <cstdlib>

#include "opsmith/crash_handler.h"
#include "opsmith/platform.h"
#include "opsmith/registration.h"
#include "opsmith/tiling_data.h"

namespace opsmith {

// Projects register their functions before main starts, so these two come from the environment.
const char* calledOperator() { return getenv("OPSMITH_OPERATOR"); }
int logFile() { return atoi(getenv("OPSMITH_LOG")); }

Functions& functionsOf(const char* op)
{
    static Functions called, others;
    return strcmp(op, calledOperator()) ? others : called;
}

bool declareField(const char* owner, const char* type, const char* name, size_t count)
{
    return dprintf(logFile(), "field\t%s\t%s\t%s\t%zu\n", owner, type, name, count);
}

bool declareTilingStruct(const char* op, const char* name) { return dprintf(logFile(), "struct\t%s\t%s\n", op, name); }

int64_t readNumber()
{
    int64_t number;
    if (fread(&number, sizeof number, 1, stdin) != 1) _exit(2);
    return number;
}

// Followed by zeros, which end a string. A length below zero stands for no data.
void* readBytes(size_t roomBefore = 0)
{
    int64_t length = readNumber();
    if (length < 0) return nullptr;
    char* bytes = static_cast<char*>(calloc(roomBefore + length + 8, 1));
    if (fread(bytes + roomBefore, 1, length, stdin) != size_t(length)) _exit(2);
    return bytes;
}

const char* readText() { return static_cast<const char*>(readBytes()); }

void readShape(gert::Shape& shape)
{
    for (int64_t rank = readNumber(); rank > 0; --rank) shape.AppendDim(readNumber());
}

void readSide(Side& side)
{
    side.portCount = readNumber();
    side.ports = new gert::AnchorInstanceInfo[side.portCount];
    for (size_t port = 0; port < side.portCount; ++port) {
        side.ports[port] = {side.tensorCount, size_t(readNumber())};
        side.tensorCount += side.ports[port].count;
    }
    side.tensors = new gert::Tensor[side.tensorCount];
    for (gert::Tensor* tensor = side.tensors; tensor < side.tensors + side.tensorCount; ++tensor) {
        tensor->dtype = ge::DataType(readNumber());
        tensor->format = {ge::Format(readNumber()), ge::Format(readNumber())};
        readShape(tensor->shape.MutableOriginShape());
        readShape(tensor->shape.MutableStorageShape());
        tensor->values = readBytes();
    }
}

// `depth` levels of lists around plain bytes.
void* readAttr(int64_t depth)
{
    if (depth == 0) return readBytes();
    size_t count = readNumber();
    if (depth == 1) return new (readBytes(sizeof(gert::ContinuousVector))) gert::ContinuousVector{count};
    void** lists = new void*[1 + count];
    for (size_t index = 1; index <= count; ++index) lists[index] = readAttr(depth - 1);
    return new (lists) gert::ContinuousVector{count};
}

void readCall()
{
    static fe::PlatFormInfos chip;
    for (int64_t entries = readNumber(); entries > 0; --entries) {
        const char *section = readText(), *key = readText();
        chip.sections[section][key] = readText();
    }
    call.op = calledOperator();
    call.platform = &chip;
    readSide(call.inputs);
    readSide(call.outputs);
    call.attrs.count = readNumber();
    call.attrs.values = new void*[call.attrs.count];
    for (size_t index = 0; index < call.attrs.count; ++index) call.attrs.values[index] = readAttr(readNumber());
}

template <typename Context>
bool succeeds(ge::graphStatus (*function)(Context*))
{
    Context context;
    if (function && function(&context) == ge::GRAPH_SUCCESS) return true;
    dprintf(logFile(), "%s\t1\n", function ? "failed" : "absent");
    return false;
}

void logOutputs()
{
    for (size_t index = 0; index < call.outputs.tensorCount; ++index) {
        const gert::Tensor& output = call.outputs.tensors[index];
        const gert::Shape& shape = output.GetOriginShape();
        dprintf(logFile(), "output\t%d", output.dtype);
        for (size_t axis = 0; axis < shape.GetDimNum() && axis < shape.kMaxDimNum; ++axis) {
            dprintf(logFile(), "\t%lld", (long long)shape[axis]);
        }
        dprintf(logFile(), "\n");
    }
}

void logTiling()
{
    dprintf(logFile(), "tiling\t%u\t%llu\t%zu\t%d\t", call.blockDim, (unsigned long long)call.tilingKey,
            call.workspaces[0], call.needsAtomic);
    const uint8_t* bytes = static_cast<const uint8_t*>(call.tilingData.GetData());
    FILE* log = fdopen(logFile(), "a");
    for (size_t index = 0; index < call.tilingData.GetDataSize() && index < call.tilingData.GetCapacity(); ++index) {
        fprintf(log, "%02x", bytes[index]);
    }
    fprintf(log, "\n");
    fflush(log);
}

}  // namespace opsmith

int main(int, char** words)
{
    using namespace opsmith;
    installCrashHandler(logFile());
    limitChild();
    readCall();
    const Functions& functions = functionsOf(calledOperator());
    if (!strcmp(words[1], "InferDataType")) {
        if (succeeds(functions.inferDataType)) logOutputs();
    } else if (!strcmp(words[1], "InferShape")) {
        if (succeeds(functions.inferShape)) logOutputs();
    } else if (!strcmp(words[1], "InferShapeRange")) {
        if (succeeds(functions.inferShapeRange)) logOutputs();
    } else {
        if (functions.newCompileInfo) call.compileInfo = functions.newCompileInfo();
        if ((!functions.tilingParse || succeeds(functions.tilingParse)) && succeeds(functions.tiling)) logTiling();
    }
    if (gert::Tensor::valuesWereRead) dprintf(logFile(), "read_values\t1\n");
    dprintf(logFile(), "done\t1\n");
}
