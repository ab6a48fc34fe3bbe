"""Writes the Fortran module. docs/guide/fortran.md gives the rules of translation."""

import textwrap

from .headers import (
    Callback,
    Enum,
    Function,
    Handle,
    Header,
    HeaderError,
    Macro,
    Struct,
    Symbol,
    Variable,
)

TEMPLATE = """\
! Strata's whole C API, for Fortran 2018. Compile this file with your program, and link libstrata.
!
! Handles are types of their own. A struct's `size` is preset, and so is `base`, to 1. Vectors are
! arrays of any type, strings are Fortran's, and what may be NULL in C is optional.
!
! Written by scripts/generate.py. To change it, edit include/strata and run that again.
module strata
  use, intrinsic :: iso_c_binding
  implicit none
  private :: to_c
{declarations}

contains
{wrappers}

  function to_c(text)
    character(*), intent(in) :: text
    character(kind=c_char), allocatable :: to_c(:)
    to_c = transfer(trim(text)//c_null_char, c_null_char, len_trim(text) + 1)
  end function

  ! Copies a C string, such as a context's `device_name`. NULL becomes the empty string.
  function strata_string(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(string) bind(c)
        import
        type(c_ptr), value :: string
      end function
    end interface
    text = ''
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    text = transfer(letters, repeat(' ', size(letters)))
  end function
end module
"""

NUMBERS = {
    "int32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "double": "real(c_double)",
}
# Pointers that Strata hands out or passes on, and that are not the caller's arrays.
OPAQUE_POINTERS = {"buffer", "stream", "user"}
# Pointers to several structs.
STRUCT_ARRAYS = {"reports"}
# In a call whose name ends in _complex, each points to one c128.
COMPLEX_FACTORS = {"alpha", "beta"}


def indent(lines: list[str]) -> list[str]:
    return ["  " + line if line else "" for line in lines]


def comment(doc: str) -> list[str]:
    return ["! " + line for text in doc.splitlines() for line in textwrap.wrap(text, 92)]


def statement(text: str) -> list[str]:
    *continued, last = textwrap.wrap(text, 90, subsequent_indent="    ")
    return [line + " &" for line in continued] + [last]


def remarked(code: str, doc: str) -> list[str]:
    """The code with its comment beside it, or above it if that is too long."""
    line = f"{code} ! {doc}" if doc else code
    return [line] if len(line) <= 96 else [*comment(doc), code]


def is_string(variable: Variable) -> bool:
    return variable.base == "char" and variable.stars == 1


def needs_wrapper(function: Function) -> bool:
    return any(map(is_string, [function.result, *function.parameters]))


def is_optional(function: Function, parameter: Variable) -> bool:
    """Only comments say which pointers may be NULL. The library refuses the others."""
    may_be_null = "NULL" in function.doc and not isinstance(function, Callback)
    return parameter.name == "options" or may_be_null


def procedure(function: Function, name: str, suffix: str, body: list[str]) -> list[str]:
    kind = "subroutine" if function.result.c_type() == "void" else "function"
    arguments = ", ".join(parameter.name for parameter in function.parameters)
    return [*statement(f"{kind} {name}({arguments}){suffix}"), *indent(body), f"end {kind}"]


class Module:
    def __init__(self, headers: list[Header]) -> None:
        self.headers = headers
        self.symbols = {symbol.name: symbol for header in headers for symbol in header.symbols}

    def base_type(self, variable: Variable) -> str:
        named = self.symbols.get(variable.base)
        if isinstance(named, Enum):
            return "integer(c_int)"
        if isinstance(named, Callback):
            return "type(c_funptr)"
        if isinstance(named, Handle | Struct):
            return f"type({variable.base})"
        if variable.base in NUMBERS:
            return NUMBERS[variable.base]
        raise HeaderError(f"{variable.name}: Fortran has no rule for `{variable.c_type()}`")

    def is_handle(self, variable: Variable) -> bool:
        return isinstance(self.symbols.get(variable.base), Handle)

    def value_type(self, variable: Variable) -> str:
        is_address = variable.stars > self.is_handle(variable)
        return "type(c_ptr)" if is_address else self.base_type(variable)

    def dummy(self, function: Function, parameter: Variable) -> str:
        name = parameter.name
        if parameter.stars == 2:
            made = self.base_type(parameter) if self.is_handle(parameter) else "type(c_ptr)"
            optional = ", optional" * (f"`{name}`" in function.doc and "NULL" in function.doc)
            return f"{made}, intent(out){optional} :: {name}"
        if function.name.endswith("_complex") and name in COMPLEX_FACTORS:
            return f"complex(c_double_complex), intent(in) :: {name}"
        is_address = isinstance(function, Callback) or name.split("_")[-1] in OPAQUE_POINTERS
        if parameter.stars == 0 or self.is_handle(parameter):
            return f"{self.value_type(parameter)}, value :: {name}"
        if parameter.base == "void" and is_address:
            return f"type(c_ptr), value :: {name}"
        intent = "in" if parameter.const else "inout"
        attributes = f"intent({intent})" + ", optional" * is_optional(function, parameter)
        if isinstance(self.symbols.get(parameter.base), Struct):
            # Without `target`, gfortran assumes that the addresses in a struct are not kept.
            shape = "(*)" * (name in STRUCT_ARRAYS)
            return f"{self.base_type(parameter)}, {attributes}, target :: {name}{shape}"
        if parameter.base == "int64_t" and not parameter.const:  # A count that the call gives.
            return f"{self.base_type(parameter)}, intent(out) :: {name}"
        untyped = {"void": "type(*)", "char": "character(kind=c_char)"}
        element = untyped.get(parameter.base) or self.base_type(parameter)
        return f"{element}, {attributes} :: {name}(*)"

    def binding(self, function: Function, name: str) -> list[str]:
        body = ["import", *(self.dummy(function, each) for each in function.parameters)]
        if function.result.c_type() != "void":
            body.append(f"{self.value_type(function.result)} :: {name}")
        label = "" if name == function.name else f", name='{function.name}'"
        lines = procedure(function, name, f" bind(c{label})", body)
        opening = "abstract interface" if isinstance(function, Callback) else "interface"
        return [opening, *indent(lines), "end interface"]

    def wrapper(self, function: Function) -> list[str]:
        """A function that takes and gives Fortran's strings."""
        dummies, strings, conversions, arguments = [], [], [], []
        for parameter in function.parameters:
            name = parameter.name
            if not is_string(parameter):
                dummies.append(self.dummy(function, parameter))
            elif is_optional(function, parameter):
                dummies.append(f"character(*), intent(in), optional :: {name}")
                strings.append(f"character(kind=c_char), allocatable :: c_{name}(:)")
                conversions.append(f"if (present({name})) allocate(c_{name}, source=to_c({name}))")
                name = f"c_{name}"
            else:
                dummies.append(f"character(*), intent(in) :: {name}")
                name = f"to_c({name})"
            arguments.append(name)
        result, call = self.value_type(function.result), f"in_c({', '.join(arguments)})"
        if is_string(function.result):
            result, call = "character(:), allocatable", f"strata_string({call})"
        body = [*dummies, f"{result} :: outcome", *strings, *self.binding(function, "in_c")]
        body += [*conversions, *statement(f"outcome = {call}")]
        return procedure(function, function.name, " result(outcome)", body)

    def field_bytes(self, field: Variable) -> int:
        macro = self.symbols.get(field.length)
        count = macro.value if isinstance(macro, Macro) else int(field.length or 1)
        if isinstance(named := self.symbols.get(field.base), Struct) and field.stars == 0:
            return count * self.struct_bytes(named)
        is_narrow = self.value_type(field) in ("integer(c_int)", "integer(c_int32_t)")
        return count * (4 if is_narrow else 8)

    def struct_bytes(self, struct: Struct) -> int:
        """The build checks that no struct has padding."""
        return sum(map(self.field_bytes, struct.fields))

    def component(self, struct: Struct, field: Variable) -> list[str]:
        declared = self.value_type(field)
        by_name = {"size": str(self.struct_bytes(struct)), "base": "1"}
        by_type = {"type(c_ptr)": "c_null_ptr", "type(c_funptr)": "c_null_funptr"}
        zero = by_type.get(declared, f"{field.base}()" if declared.startswith("type") else "0")
        name = f"{field.name}({field.length})" if field.length else field.name
        return remarked(f"{declared} :: {name} = {by_name.get(field.name, zero)}", field.doc)

    def declaration(self, symbol: Symbol) -> list[str]:
        if isinstance(symbol, Macro):
            return [f"integer(c_int), parameter :: {symbol.name} = {symbol.value}"]
        if isinstance(symbol, Function):
            return self.binding(symbol, symbol.name)
        if isinstance(symbol, Enum):
            parts = [
                remarked(f"enumerator :: {c.name} = {c.value}", c.doc) for c in symbol.constants
            ]
            return ["enum, bind(c)", *indent([line for part in parts for line in part]), "end enum"]
        body = ["type(c_ptr) :: address = c_null_ptr"]
        if isinstance(symbol, Struct):
            body = [line for field in symbol.fields for line in self.component(symbol, field)]
        return [f"type, bind(c) :: {symbol.name}", *indent(body), "end type"]

    def text(self) -> str:
        declarations: list[str] = []
        wrappers: list[str] = []
        for header in self.headers:
            declarations += ["", f"! ---- {header.name} ".ljust(98, "-"), *comment(header.doc)]
            for symbol in header.symbols:
                if type(symbol) is Function and needs_wrapper(symbol):
                    wrappers += ["", *comment(symbol.doc), *self.wrapper(symbol)]
                else:
                    declarations += ["", *comment(symbol.doc), *self.declaration(symbol)]
        return TEMPLATE.format(
            declarations="\n".join(indent(declarations)), wrappers="\n".join(indent(wrappers))
        )
