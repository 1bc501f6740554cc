// Package gopher reaches the private fields of gopher-lua that Lua 5.4's
// semantics need, through structs with the same layout. It holds the project's
// only use of unsafe. Check proves the layouts before any of them is used.
package gopher

import (
	"context"
	"fmt"
	"reflect"
	"strconv"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// State mirrors lua.LState.
type State struct {
	_         *lua.Global
	_         *lua.LState
	_         *lua.LTable
	_         func(*lua.LState)
	_         bool
	_         lua.Options
	_         int32
	Registers *Registers `mirrors:"reg"`
	Stack     FrameStack `mirrors:"stack"`
	_         unsafe.Pointer
	Frame     *Frame `mirrors:"currentFrame"`
	_         bool
	Open      *Upvalue `mirrors:"uvcache"`
	// KeepUpvalues stops an error from closing every open upvalue of the thread.
	KeepUpvalues bool `mirrors:"hasErrorFunc"`
	_            func()
	_            context.Context
	_            context.CancelFunc
}

// Registers mirrors a thread's value stack. Slots from Top on may be Go nil.
type Registers struct {
	Values []lua.LValue `mirrors:"array"`
	Top    int          `mirrors:"top"`
	GrowBy int          `mirrors:"growBy"`
	_      int
	_      unsafe.Pointer
	owner  interfaceWords `mirrors:"handler"`
}

// Frame mirrors one call.
type Frame struct {
	Depth     int            `mirrors:"Idx"`
	Function  *lua.LFunction `mirrors:"Fn"`
	Caller    *Frame         `mirrors:"Parent"`
	PC        int            `mirrors:"Pc"`
	_         int
	Base      int `mirrors:"LocalBase"`
	_         int
	ArgCount  int `mirrors:"NArgs"`
	_         int
	TailCalls int `mirrors:"TailCall"`
}

// Upvalue mirrors lua.Upvalue. A thread's open ones are listed by rising Index.
type Upvalue struct {
	Next  *Upvalue `mirrors:"next"`
	_     *Registers
	Index int `mirrors:"index"`
	_     lua.LValue
	_     bool
}

// Table mirrors lua.LTable. The VM reads only Metatable and Call; the other fields
// are the owner's to use.
type Table struct {
	Metatable lua.LValue   `mirrors:"Metatable"`
	List      []lua.LValue `mirrors:"array"`
	_         unsafe.Pointer
	// Call has the table's field __call, which the VM looks for in a metatable.
	Call  map[string]lua.LValue `mirrors:"strdict"`
	Pairs []lua.LValue          `mirrors:"keys"`
	Index *Index                `mirrors:"k2i"`

	// Room for the owner's own use, beyond the end of a lua.LTable. Every table
	// in a VM must therefore be allocated as a Table.
	Mark      uint32
	FirstLive int32
}

// Index is a hash table of positions in Table.Pairs, each plus one.
type Index struct{ Slots []int32 }

// FrameStack mirrors the interface value that holds a thread's frames.
type FrameStack struct {
	_      unsafe.Pointer
	frames *segmentedFrames
}

type segmentedFrames struct {
	segments []unsafe.Pointer `mirrors:"segments"`
	segment  uint16           `mirrors:"segIdx"`
	used     uint8            `mirrors:"segSp"`
}

// MaxDepth is the most frames that gopher-lua can count.
const MaxDepth = 500000

// Clone makes an empty thread like model, which was made with
// Options.MinimizeStackMemory and never runs. It takes a fifth of the memory that
// lua.NewState does, most of which is globals that a second thread has no use for.
func Clone(model *lua.LState, registers int) *lua.LState {
	clone := &struct {
		State
		registers Registers
		frames    segmentedFrames
		first     [lua.FramesPerSegment]Frame
	}{State: *StateOf(model)}
	clone.registers = *clone.Registers
	clone.registers.Values = make([]lua.LValue, registers)
	clone.registers.owner.data = unsafe.Pointer(clone)
	clone.frames.segments = make([]unsafe.Pointer, len(clone.Stack.frames.segments))
	clone.frames.segments[0] = unsafe.Pointer(&clone.first)
	clone.Registers, clone.Stack.frames = &clone.registers, &clone.frames
	return (*lua.LState)(unsafe.Pointer(clone))
}

// StateOf views a thread.
func StateOf(l *lua.LState) *State { return (*State)(unsafe.Pointer(l)) }

// TableOf views a table that was allocated as a T, whose only field is a Table.
func TableOf[T any](t *lua.LTable) *T { return (*T)(unsafe.Pointer(t)) }

// Lua gives the table as the VM sees it.
func (t *Table) Lua() *lua.LTable { return (*lua.LTable)(unsafe.Pointer(t)) }

// Depth counts the frames.
func (s FrameStack) Depth() int {
	return int(s.frames.segment)*lua.FramesPerSegment + int(s.frames.used)
}

// Reserve makes room for depth frames.
func (s FrameStack) Reserve(depth int) {
	if missing := depth/lua.FramesPerSegment + 1 - len(s.frames.segments); missing > 0 {
		s.frames.segments = append(s.frames.segments, make([]unsafe.Pointer, missing)...)
	}
}

// Unwind drops the frames above frame, which may be nil, and closes the
// upvalues of the registers from top on.
func (s *State) Unwind(frame *Frame, top int) {
	link := &s.Open
	for *link != nil && (*link).Index < top {
		link = &(*link).Next
	}
	for open := *link; open != nil; open = open.Next {
		(*lua.Upvalue)(unsafe.Pointer(open)).Close()
	}
	*link = nil

	depth, frames := 0, s.Stack.frames
	if frame != nil {
		depth = frame.Depth + 1
	}
	last := max(depth-1, 0) / lua.FramesPerSegment
	clear(frames.segments[last+1 : int(frames.segment)+1])
	frames.segment, frames.used = uint16(last), uint8(depth-last*lua.FramesPerSegment)
	s.Frame = frame

	clear(s.Registers.Values[top:max(top, s.Registers.Top)])
	s.Registers.Top = top
}

// Int is a Lua integer. gopher-lua's own number type serves as the float.
type Int int64

func (i Int) String() string { return strconv.FormatInt(int64(i), 10) }

// Type implements lua.LValue.
func (Int) Type() lua.LValueType { return lua.LTNumber }

// Boxes turns numbers into values with one allocation for many, as gopher-lua
// does for its own results.
type Boxes struct {
	page *[boxesPerPage]uint64
	left int
}

const boxesPerPage = 32

type interfaceWords struct{ kind, data unsafe.Pointer }

func (b *Boxes) box(sample lua.LValue, bits uint64) lua.LValue {
	if b.left == 0 {
		b.page, b.left = new([boxesPerPage]uint64), boxesPerPage
	}
	b.left--
	slot := &b.page[b.left%boxesPerPage]
	*slot = bits
	(*interfaceWords)(unsafe.Pointer(&sample)).data = unsafe.Pointer(slot)
	return sample
}

// Int boxes an integer.
func (b *Boxes) Int(n Int) lua.LValue {
	if uint64(n) < 256 {
		return n // Go boxes these without allocating.
	}
	return b.box(Int(0), uint64(n))
}

// Float boxes a float.
func (b *Boxes) Float(f lua.LNumber) lua.LValue {
	return b.box(lua.LNumber(0), *(*uint64)(unsafe.Pointer(&f)))
}

// StringID identifies the bytes of s, to count a shared string once.
func StringID(s string) *byte { return unsafe.StringData(s) }

// Check reports a gopher-lua release whose layout differs from the mirrors.
func Check() error {
	l := lua.NewState(lua.Options{SkipOpenLibs: true, MinimizeStackMemory: true, RegistrySize: 128})
	state := reflect.ValueOf(l).Elem()
	for mirror, original := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[State]():           state.Type(),
		reflect.TypeFor[Registers]():       state.FieldByName("reg").Type().Elem(),
		reflect.TypeFor[Frame]():           state.FieldByName("currentFrame").Type().Elem(),
		reflect.TypeFor[segmentedFrames](): state.FieldByName("stack").Elem().Type().Elem(),
		reflect.TypeFor[Upvalue]():         reflect.TypeFor[lua.Upvalue](),
		reflect.TypeFor[Table]():           reflect.TypeFor[lua.LTable](),
	} {
		if !sameLayout(mirror, original) {
			return fmt.Errorf("runtime: %s has changed; build with the gopher-lua release in Readyroom's go.mod", original)
		}
	}
	return nil
}

func sameLayout(mirror, original reflect.Type) bool {
	if mirror.NumField() < original.NumField() {
		return false
	}
	for i := range original.NumField() {
		ours, theirs := mirror.Field(i), original.Field(i)
		name := ours.Tag.Get("mirrors")
		if ours.Offset != theirs.Offset || ours.Type.Size() != theirs.Type.Size() || ours.Name != "_" && name != theirs.Name {
			return false
		}
	}
	return true
}
