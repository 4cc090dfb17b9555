package thrift

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/serde"
	"github.com/miniq/miniq/typeinfo"
)

// A schema pairs a Hive type with what it is in Thrift.
type schema struct {
	typ  *typeinfo.Type
	wire wireType
	// parse reads a primitive that travels as a string.
	parse func([]byte) oi.Object
	// elems are a list's element, or a map's key and value.
	elems []*schema
	// fields are a struct's, or a union's alternatives.
	fields  []field
	indexOf map[int16]int

	// Only IDL gives these.
	enum    *enum
	isUnion bool   // though its type may be a struct
	lacks   string // a required field that the table leaves out
}

type field struct {
	*schema
	name     string
	id       int16
	required bool
}

func primitiveSchema(t *typeinfo.Type) *schema {
	s := &schema{typ: t, wire: wireOf(t.Kind())}
	if s.wire == wireString {
		s.parse = oi.Parser(t)
	}
	return s
}

func wireOf(kind typeinfo.Kind) wireType {
	switch kind {
	case typeinfo.Boolean:
		return wireBool
	case typeinfo.TinyInt:
		return wireByte
	case typeinfo.SmallInt:
		return wireI16
	case typeinfo.Int:
		return wireI32
	case typeinfo.BigInt:
		return wireI64
	case typeinfo.Float, typeinfo.Double:
		return wireDouble
	case typeinfo.List:
		return wireList
	case typeinfo.Map:
		return wireMap
	case typeinfo.Struct, typeinfo.Union:
		return wireStruct
	}
	return wireString
}

func structSchema(t *typeinfo.Type, fields []field) (*schema, error) {
	s := &schema{typ: t, wire: wireStruct, fields: fields, indexOf: make(map[int16]int, len(fields))}
	for i, f := range fields {
		if other, taken := s.indexOf[f.id]; taken {
			return nil, fmt.Errorf("%s and %s both have the id %d", fields[other].name, f.name, f.id)
		}
		s.indexOf[f.id] = i
	}
	return s, nil
}

// find returns the position of the field with an id, trying the likely one first.
func (s *schema) find(id int16, likely int) (int, bool) {
	if likely < len(s.fields) && s.fields[likely].id == id {
		return likely, true
	}
	i, ok := s.indexOf[id]
	return i, ok
}

// accepts reports whether values that arrive with a type can be read without loss.
func (s *schema) accepts(wire wireType) bool {
	own := wireOf(s.typ.Kind())
	if wire == wireUUID || wire == wireI32 && s.enum != nil {
		return oi.ClassOf(s.typ) == oi.BytesClass
	}
	return wire == own || wire == wireSet && own == wireList || wire.isInteger() && own.isInteger() && wire < own
}

func tableSchema(p serde.Properties) (*schema, error) {
	described, err := loadIDL(p)
	if err != nil {
		return nil, err
	}
	if described != nil && p["columns"] == "" {
		return described, nil
	}
	columns, err := p.Columns()
	if err != nil {
		return nil, err
	}
	if columns.NumField() == 0 {
		return nil, fmt.Errorf("no Java class can be loaded, so declare the table's columns or set %s", idlFileKey)
	}
	root, err := bind(columns, described)
	if err != nil {
		return nil, fmt.Errorf("column %w", err)
	}
	if _, ok := p[idsKey]; !ok {
		return root, nil
	}
	if described != nil {
		return nil, p.Invalid(idsKey, errors.New("cannot be used with IDL, which has the ids"))
	}
	if root, err = renumber(root, strings.Split(p[idsKey], ",")); err != nil {
		return nil, p.Invalid(idsKey, err)
	}
	return root, nil
}

func renumber(s *schema, ids []string) (*schema, error) {
	if len(ids) != len(s.fields) {
		return nil, fmt.Errorf("has %d ids for %d columns", len(ids), len(s.fields))
	}
	for i, text := range ids {
		id, err := strconv.ParseInt(strings.TrimSpace(text), 10, 16)
		if err != nil {
			return nil, fmt.Errorf("%q is not an id from -32768 to 32767", text)
		}
		s.fields[i].id = int16(id)
	}
	return structSchema(s.typ, s.fields)
}

// bind returns the schema of a declared type. What the IDL describes, if that is
// not nil, gives the ids and the types to write.
func bind(t *typeinfo.Type, described *schema) (*schema, error) {
	s := &schema{typ: t, wire: wireOf(t.Kind())}
	if t.Kind().IsPrimitive() {
		s = primitiveSchema(t)
	}
	if described != nil {
		if t.Kind().IsText() {
			s.enum = described.enum
		}
		if !s.accepts(described.wire) {
			return nil, fmt.Errorf("it is declared %s, but is a Thrift %s", t, described.wire)
		}
		s.wire = described.wire
	}
	if s.wire == wireStruct {
		return bindFields(t, described)
	}
	for i, child := range t.Fields() {
		var inner *schema
		if described != nil {
			inner = described.elems[i]
		}
		elem, err := bind(child.Type, inner)
		if err != nil {
			return nil, err
		}
		s.elems = append(s.elems, elem)
	}
	return s, nil
}

func bindFields(t *typeinfo.Type, described *schema) (*schema, error) {
	fields := make([]field, t.NumField())
	for i, declared := range t.Fields() {
		name := declared.Name
		if t.Kind() == typeinfo.Union {
			name = "alternative " + strconv.Itoa(i)
		}
		f, err := matchField(t, i, described)
		if err == nil {
			f.schema, err = bind(declared.Type, f.schema)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		f.name = name
		fields[i] = f
	}
	s, err := structSchema(t, fields)
	if err != nil || described == nil {
		return s, err
	}
	s.isUnion = described.isUnion
	for _, f := range described.fields {
		if _, declared := s.indexOf[f.id]; f.required && !declared {
			s.lacks = f.name
		}
	}
	return s, nil
}

// checkWritable refuses a schema whose records Thrift's generated code would refuse.
func (s *schema) checkWritable() error {
	if s.lacks != "" {
		return fmt.Errorf("the IDL says that %s is required, but the table lacks it", s.lacks)
	}
	for _, elem := range s.elems {
		if err := elem.checkWritable(); err != nil {
			return err
		}
	}
	for _, f := range s.fields {
		if err := f.checkWritable(); err != nil {
			return err
		}
	}
	return nil
}

// matchField finds a struct's field by name, and a union's alternative by position.
func matchField(t *typeinfo.Type, i int, described *schema) (field, error) {
	switch {
	case described == nil && i >= math.MaxInt16:
		return field{}, errors.New("a Thrift struct has at most 32767 fields")
	case described == nil:
		return field{id: int16(i + 1)}, nil
	case t.Kind() == typeinfo.Union && i < len(described.fields):
		return described.fields[i], nil
	}
	for _, f := range described.fields {
		if strings.EqualFold(f.name, t.Field(i).Name) {
			return f, nil
		}
	}
	return field{}, errors.New("the IDL has no such field")
}
