package runtime

import (
	"sync"

	"github.com/readyroom/readyroom/internal/lua/bytecode"
)

// code is a compiled function, with its constants made into values.
type code struct {
	bytecode.Prototype
	constants []Value
	fields    []field
	inner     []*code

	trapOnce sync.Once
	trapped  []bytecode.Instruction
}

func newCode(proto *bytecode.Prototype) *code {
	c := &code{
		Prototype: *proto,
		constants: make([]Value, len(proto.Constants)),
		fields:    make([]field, len(proto.Names)),
		inner:     make([]*code, len(proto.Inner)),
	}
	for at, constant := range proto.Constants {
		c.constants[at] = constantValue(constant)
	}
	for at, name := range proto.Names {
		c.fields[at] = newField(name)
	}
	for _, in := range proto.Code {
		if in.Op == bytecode.NewRecord {
			c.fields[in.X].record = new(shapeOfNames(proto.Names[in.X:][:in.B]))
		}
	}
	for at, inner := range proto.Inner {
		c.inner[at] = newCode(inner)
	}
	return c
}

func constantValue(constant any) Value {
	switch constant := constant.(type) {
	case bool:
		return Bool(constant)
	case int64:
		return Int(constant)
	case float64:
		return Float(constant)
	case string:
		return Name(constant)
	}
	return Nil
}
