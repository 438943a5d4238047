"""The engine's kernels, compiled ahead to one WebAssembly module.

numba turns each kernel into LLVM IR, which is compiled again here for wasm32. That works because
kernels allocate nothing and call only C's maths functions. For the same reason no linker is
needed: LLVM's object file is a valid module once its constants have been taken out of it.

Run as `python -m forestlab.site.kernels FOLDER`, with NUMBA_OPT=0 and an empty NUMBA_CACHE_DIR: the
IR must not be tuned for this processor, and numba keeps no IR for what it loads from a cache.
"""

import importlib
import io
import json
import pkgutil
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.np.numpy_support import as_dtype

import forest_core.kernels
from forest_core.warm_up import warm_up

# No fused multiply-add is among these, so the results have the same bits as a server's.
FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals"
I32, I64 = ir.IntType(32), ir.IntType(64)
# Where a numpy array object keeps these on wasm32, in 4-byte words. numpy's ABI fixes them.
ARRAY_DATA, ARRAY_SHAPE, ARRAY_STRIDES = 2, 4, 5
DATA_SECTION, DATA_COUNT_SECTION, CUSTOM_SECTION = 11, 12, 0


def compile_kernels(folder: Path) -> None:
    """Write kernels.wasm, its constants, and a table of each kernel's entries by argument types."""
    warm_up()
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple("wasm32-unknown-emscripten").create_target_machine(
        features=FEATURES, opt=3, reloc="pic", codemodel="default"
    )
    whole = _parse("", machine)
    table: dict[str, list[dict[str, Any]]] = {}
    for name, kernel in _kernels():
        if not kernel.overloads:
            sys.exit(f"warm_up never calls the kernel {name}, so it cannot be built for a site.")
        table[name] = []
        for compiled in kernel.overloads.values():
            entry = f"{name}.{len(table[name])}"
            whole.link_in(_retarget(compiled, entry, machine))
            arguments = [_type_name(leaf) for leaf in _leaves(compiled.signature.args)]
            result = compiled.signature.return_type
            table[name].append(
                {
                    "entry": entry,
                    "arguments": arguments,
                    "result": "".join(map(_result_format, _leaves([result]))),
                    "returns_tuple": isinstance(result, types.BaseTuple),
                }
            )
    module, constants = split_constants(machine.emit_object(whole))
    (folder / "kernels.wasm").write_bytes(module)
    (folder / "kernels.constants").write_bytes(constants)
    (folder / "kernels.json").write_text(json.dumps(table), encoding="utf-8")


def _kernels() -> Iterator[tuple[str, Any]]:
    """Every function that Python may call, as opposed to the parts of one."""
    for found in pkgutil.iter_modules(forest_core.kernels.__path__, "forest_core.kernels."):
        importlib.import_module(found.name)
    for module_name, module in sorted(sys.modules.items()):
        for value in vars(module).values() if module_name.startswith("forest_core") else ():
            is_own = isinstance(value, Dispatcher) and value.py_func.__module__ == module_name
            if is_own and not value.targetoptions.get("no_cpython_wrapper"):
                yield f"{module_name}.{value.py_func.__name__}", value


def _leaves(kinds: Any) -> Iterator[Any]:
    for kind in kinds:
        yield from _leaves(kind) if isinstance(kind, types.BaseTuple) else [kind]


def _type_name(kind: Any) -> str:
    if isinstance(kind, types.Array):
        return f"{as_dtype(kind.dtype).name}[{kind.ndim}{kind.layout}]"
    if not isinstance(kind, types.Boolean | types.Integer | types.Float | types.NoneType):
        raise TypeError(f"A kernel that takes {kind} cannot be built for a site.")
    return str(kind)


def _result_format(kind: Any) -> str:
    """For the struct module."""
    formats = {"none": "", "bool": "?", "int32": "i", "int64": "q", "uint64": "Q", "float64": "d"}
    if str(kind) not in formats:
        raise TypeError(f"A kernel that returns {kind} cannot be built for a site.")
    return formats[str(kind)]


def _parse(text: str, machine: Any) -> Any:
    text = re.sub(r"^target (triple|datalayout) = .*$", "", text, flags=re.MULTILINE)
    header = f'target triple = "{machine.triple}"\ntarget datalayout = "{machine.target_data}"\n'
    return binding.parse_assembly(header + text)


def _retarget(compiled: Any, entry: str, machine: Any) -> Any:
    """One signature of a kernel, optimised for wasm32, with nothing visible but its entry."""
    module = _parse(compiled.library.get_llvm_str(), machine)
    # llvmlite's builder knows no attribute that has a value.
    text = re.sub(
        r"^define .*$",
        lambda line: f'{line[0]} "wasm-export-name"="{entry}"',
        str(_entry(compiled, entry)),
        flags=re.MULTILINE,
    )
    module.link_in(_parse(text, machine))
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != entry:
            symbol.linkage = "internal"
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(3))
    passes.getModulePassManager().run(module, passes)
    return module


def _entry(compiled: Any, name: str) -> Any:
    """`entry(slots, result)` calls the kernel, and gives numba's status.

    Each 8-byte slot holds one number, or the address of a numpy array object.
    """
    signature = compiled.signature
    kind = compiled.target_context.call_conv.get_function_type(
        signature.return_type, signature.args
    )
    module = ir.Module()
    kernel = ir.Function(module, kind, compiled.fndesc.llvm_func_name)
    entry = ir.Function(module, ir.FunctionType(I32, [I64.as_pointer(), kind.args[0]]), name)
    builder = ir.IRBuilder(entry.append_basic_block())
    slots, result = entry.args
    values = [result, builder.alloca(kind.args[1].pointee)]

    def read(pointer: Any, index: int, wanted: Any) -> Any:
        address = builder.gep(pointer, [I32(index)])
        return builder.load(builder.bitcast(address, wanted.as_pointer()))

    def read_axes(array: Any, field: int, ndim: int) -> list[Any]:
        axes = read(array, field, I32.as_pointer())
        return [builder.sext(read(axes, axis, I32), I64) for axis in range(ndim)]

    for slot, leaf in enumerate(_leaves(signature.args)):
        wanted = kind.args[len(values) :]
        if not isinstance(leaf, types.Array):
            values.append(read(slots, slot, wanted[0]))
            continue
        # numba passes an array as: owner, parent, size, item size, data, shape..., strides...
        array = read(slots, slot, I32.as_pointer())
        shape, size = read_axes(array, ARRAY_SHAPE, leaf.ndim), I64(1)
        for length in shape:
            size = builder.mul(size, length)
        item_size = I64(as_dtype(leaf.dtype).itemsize)
        values += [wanted[0](None), wanted[1](None), size, item_size]
        values += [read(array, ARRAY_DATA, wanted[4]), *shape]
        values += read_axes(array, ARRAY_STRIDES, leaf.ndim)
    builder.ret(builder.call(kernel, values))
    return module


def split_constants(object_file: bytes) -> tuple[bytes, bytes]:
    """The module without its data, and that data.

    Left in, it would be written at address 0 of the memory that Python shares. The code finds it
    relative to an imported base address, so the browser can put it anywhere.
    """
    stream = io.BytesIO(object_file)
    module, constants = bytearray(stream.read(8)), bytearray()
    while (start := stream.tell()) < len(object_file):
        section = stream.read(1)[0]
        content = io.BytesIO(stream.read(_read_number(stream)))
        if section == DATA_SECTION:
            for _ in range(_read_number(content)):
                content.read(2)  # "active, in memory 0", then the instruction i32.const
                offset = _read_number(content)
                content.read(1)  # the instruction end
                constants = constants.ljust(offset, b"\0") + content.read(_read_number(content))
        elif section not in (DATA_COUNT_SECTION, CUSTOM_SECTION):
            module += object_file[start : stream.tell()]
    return bytes(module), bytes(constants)


def _read_number(stream: io.BytesIO) -> int:
    """LEB128: seven bits a byte, lowest first, until a byte whose top bit is clear."""
    byte = stream.read(1)[0]
    return byte if byte < 128 else byte - 128 + 128 * _read_number(stream)


if __name__ == "__main__":
    compile_kernels(Path(sys.argv[1]))
