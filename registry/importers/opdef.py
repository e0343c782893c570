"""CANN's OpDef and its parts, as objects that evaluated C++ calls."""

from dataclasses import dataclass, field
from typing import Any

from opsmith.registry.common.errors import Location
from opsmith.registry.common.limits import PORTS
from opsmith.registry.importers.cpp.budget import Refusal, spend
from opsmith.registry.importers.cpp.values import BOOL, TEXT, Braces, Object, SequenceType, Value
from opsmith.registry.importers.findings import Finding
from opsmith.registry.importers.opdef_ports import (
    COMMENT_SECTION,
    DATA_TYPE,
    DEPEND_SCOPE,
    FOLLOW_TYPE,
    FORMAT,
    FORMAT_CHECK,
    HCCL_SERVER,
    OPTION,
    SCALAR_TYPE,
    OpAttrDef,
    OpParamDef,
    ScalarVar,
    word,
)
from opsmith.registry.model.definition import DEFAULT_CONFIG, FLAG_KEYS, Port, snake_case

_FLAG_SETTERS = {flag.title().replace("_", "") + "Flag": key for flag, key in FLAG_KEYS.items()}
_CPU_TEXT_SETTERS = ("Engine", "ComputeCost", "OpKernelLib", "KernelSo", "FunctionName")
_CPU_FLAG_SETTERS = ("FlagPartial", "FlagAsync", "UserDefined")


def _cpu_defaults(engine: str, library: str) -> dict[str, str]:
    return {
        "opInfo.engine": engine,
        "opInfo.flagPartial": "False",
        "opInfo.computeCost": "100",
        "opInfo.flagAsync": "False",
        "opInfo.opKernelLib": library,
        "opInfo.kernelSo": "libcpu_kernels.so",
        "opInfo.functionName": "RunCpuKernel",
        "opInfo.userDefined": "False",
    }


def _check_count(things: dict[str, Any], what: str) -> None:
    if len(things) > PORTS:
        raise Refusal(f"more than the limit of {PORTS} {what}", "split the operator")


@dataclass
class Ports:
    inputs: dict[str, OpParamDef] = field(default_factory=dict)
    outputs: dict[str, OpParamDef] = field(default_factory=dict)

    def fetch(self, method: str, name: str, where: Location) -> OpParamDef:
        side = self.inputs if method == "Input" else self.outputs
        _check_count(side, "ports")
        return side.setdefault(name, OpParamDef(Port(name), where))

    def copy(self) -> "Ports":
        return Ports(*({name: it.copy() for name, it in side.items()} for side in self.sides))

    @property
    def sides(self) -> tuple[dict[str, OpParamDef], dict[str, OpParamDef]]:
        return self.inputs, self.outputs

    @property
    def all(self) -> list[OpParamDef]:
        return [*self.inputs.values(), *self.outputs.values()]


@dataclass
class OpAICoreConfig(Object):
    settings: dict[str, str] = field(default_factory=dict)
    ports: Ports = field(default_factory=Ports)
    last_edit: Location | None = field(default=None, compare=False)  # since AddConfig took a copy

    @classmethod
    def create(cls, arguments: list[Value]) -> "OpAICoreConfig":
        if arguments:
            TEXT.construct(arguments)  # the chip's name makes no difference
        return cls(dict(DEFAULT_CONFIG if arguments else ()))

    def copy(self) -> "OpAICoreConfig":
        spend(len(self.settings) / 8)
        return OpAICoreConfig(dict(self.settings), self.ports.copy())

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        self.last_edit = where
        match method, arguments:
            case (("Input" | "Output"), [str(name)]):
                return self.ports.fetch(method, name, where)
            case "ExtendCfgInfo", [str(key), str(value)]:
                _check_count(self.settings, "keys")
                self.settings[key] = value
            case _, [flag] if method in _FLAG_SETTERS:
                self.settings[_FLAG_SETTERS[method]] = str(BOOL.convert(flag)).lower()
            case _:
                return NotImplemented
        return self


@dataclass
class _WithCallbacks(Object):
    callbacks: dict[str, Location] = field(default_factory=dict)

    def _set_callback(self, method: str, function: Value, where: Location) -> None:
        name = snake_case(method.removeprefix("Set"))
        self.callbacks[name] = where
        if function is None:
            del self.callbacks[name]


@dataclass
class OpAICoreDef(_WithCallbacks):
    callback_setters = (
        "SetTiling",
        "SetCheckSupport",
        "SetOpSelectFormat",
        "SetOpSupportInfo",
        "SetOpSpecInfo",
        "SetParamGeneralize",
    )
    chips: dict[str, OpAICoreConfig] = field(default_factory=dict)
    added_at: dict[str, Location] = field(default_factory=dict)
    originals: dict[int, OpAICoreConfig] = field(default_factory=dict)
    launch_with_empty_outputs: bool = False
    traps: list[Finding] = field(default_factory=list)

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        match method, arguments:
            case "AddConfig", [str(chip)]:
                self.add(chip, OpAICoreConfig.create([chip]), where)
            case "AddConfig", [str(chip), OpAICoreConfig() as config]:
                self.add(chip, config, where)
            case "LaunchWithZeroEleOutputTensors", [flag]:
                self.launch_with_empty_outputs = BOOL.convert(flag)
            case _, [function] if method in self.callback_setters:
                self._set_callback(method, function, where)
            case _:
                return NotImplemented
        return self

    def add(self, chip: str, config: OpAICoreConfig, where: Location) -> None:
        _check_count(self.chips, "chips")
        if self.chips.get(chip, config) != config:
            message = f"this replaces the whole of the earlier config for {chip}; keep one"
            self.traps.append(Finding("chip_replaced", message, where, self.added_at[chip]))
        self.chips[chip], self.added_at[chip] = config.copy(), where
        self.originals[id(config)], config.last_edit = config, None


@dataclass
class OpCpuDef(Object):
    settings: dict[str, str]

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        key = f"opInfo.{method[0].lower()}{method[1:]}"
        match method, arguments:
            case "ExtendCfgInfo", [str(key), str(value)]:
                self.settings[key] = value
            case _, [str(value)] if method in _CPU_TEXT_SETTERS:
                self.settings[key] = value
            case _, [flag] if method in _CPU_FLAG_SETTERS:
                self.settings[key] = str(BOOL.convert(flag))
            case _:
                return NotImplemented
        return self


@dataclass
class OpMC2Def(Object):
    groups: dict[str, Location] = field(default_factory=dict)
    servers: dict[str, str] = field(default_factory=dict)

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        match method, arguments:
            case "HcclGroup", [names]:
                listed = Braces([names]) if isinstance(names, str) else names
                self.groups |= dict.fromkeys(SequenceType(TEXT).convert(listed).values(), where)
            case "HcclServerType", [server, *chip]:
                self.servers[TEXT.construct(chip) or ""] = word(HCCL_SERVER, server)
            case _:
                return NotImplemented
        return self


@dataclass
class OpDef(_WithCallbacks):
    callback_setters = ("SetInferShape", "SetInferShapeRange", "SetInferDataType")
    inherited = (
        *callback_setters,
        *("Input", "Output", "Attr", "Comment", "FormatMatchMode", "EnableFallBack"),
        *("AICore", "AICPU", "HostCPU", "MC2"),
    )
    name: str = ""
    ports: Ports = field(default_factory=Ports)
    attrs: dict[str, OpAttrDef] = field(default_factory=dict)
    core: OpAICoreDef = field(default_factory=OpAICoreDef)
    aicpu: OpCpuDef | None = None
    host_cpu: OpCpuDef | None = None
    mc2: OpMC2Def = field(default_factory=OpMC2Def)
    comments: dict[str, list[str]] = field(default_factory=dict)
    format_match_mode: Any = "default"
    enable_fallback: bool = False
    traps: list[Finding] = field(default_factory=list)

    @classmethod
    def create(cls, arguments: list[Value]) -> "OpDef":
        (name,) = arguments
        return cls(name=TEXT.convert(name))

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        match method, arguments:
            case (("Input" | "Output"), [str(name)]):
                return self.ports.fetch(method, name, where)
            case "Attr", [str(name)]:
                _check_count(self.attrs, "attributes")
                return self.attrs.setdefault(name, OpAttrDef(name, where))
            case "AICore", []:
                return self.core
            case "AICPU", []:
                self.aicpu = self.aicpu or OpCpuDef(_cpu_defaults("DNN_VM_AICPU", "AICPUKernel"))
                return self.aicpu
            case "HostCPU", []:
                defaults = _cpu_defaults("DNN_VM_HOST_CPU", "HOSTCPUKernel")
                self.host_cpu = self.host_cpu or OpCpuDef(defaults)
                return self.host_cpu
            case "MC2", []:
                return self.mc2
            case "Comment", [section, str(text)]:
                self._comment(word(COMMENT_SECTION, section), text, where)
            case "FormatMatchMode", [option]:
                self.format_match_mode = word(FORMAT_CHECK, option)
            case "EnableFallBack", []:
                self.enable_fallback = True
            case _, [function] if method in self.callback_setters:
                self._set_callback(method, function, where)
            case _:
                return NotImplemented
        return self

    def _comment(self, section: str, text: str, where: Location) -> None:
        if section == "category" and " " in text:
            message = "CANN ignores this Comment: a category may hold no space"
            self.traps.append(Finding("ignored_call", message, where))
        elif text and section == "category":
            self.comments[section] = [text]
        elif text:
            self.comments.setdefault(section, []).append(text)


_PLAIN_ENUMS = (DATA_TYPE, FORMAT, OPTION)
_SCOPED_ENUMS = (DEPEND_SCOPE, FOLLOW_TYPE, SCALAR_TYPE, FORMAT_CHECK, HCCL_SERVER, COMMENT_SECTION)
_CLASSES = (OpDef, OpParamDef, OpAttrDef, OpAICoreConfig, OpAICoreDef, OpMC2Def, ScalarVar)

CANN_NAMES: dict[str, Value] = {
    **{enum.name: enum for enum in (*_PLAIN_ENUMS, *_SCOPED_ENUMS)},
    **{name: enum.member(name) for enum in _PLAIN_ENUMS for name in enum.codes},
    **{holder.__name__: holder.type for holder in _CLASSES},
    "OpAICPUDef": OpCpuDef.type,
    "OpHostCPUDef": OpCpuDef.type,
    "AscendString": TEXT,
}
