package warehouse

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/miniq/miniq/internal/hiveql"
	"github.com/miniq/miniq/internal/suggest"
	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/typeinfo"
)

// DefaultPartition stands for a partition value that is NULL or empty.
const DefaultPartition = "__HIVE_DEFAULT_PARTITION__"

// PartitionName returns the name of a partition, as in "day=1/hour=2".
func (t *Table) PartitionName(values []string) string {
	var name []byte
	for i, value := range values {
		if i > 0 {
			name = append(name, '/')
		}
		name = appendEscaped(append(appendEscaped(name, t.PartitionColumns[i].Name), '='), value)
	}
	return string(name)
}

// appendEscaped escapes what Hive does, which leaves nothing that means anything in a path.
func appendEscaped(dst []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^", c) >= 0 || runtime.GOOS == "windows" && strings.IndexByte(" <>|", c) >= 0 {
			dst = fmt.Appendf(dst, "%%%02X", c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// unescape leaves a percent sign that starts no escape.
func unescape(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				out.WriteByte(byte(code))
				i += 2
				continue
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// ParseFolder returns the column, in lower case, and the value in the name of a partition's folder.
func ParseFolder(name string) (column, value string, ok bool) {
	column, value, _ = strings.Cut(name, "=")
	return strings.ToLower(unescape(column)), unescape(value), column != "" && value != ""
}

// valueText returns the text of a value that comes from a query.
func valueText(c Column, value oi.Object) (string, error) {
	if value.IsNull() {
		return DefaultPartition, nil
	}
	text := oi.Formatter(c.Type)(nil, value)
	if c.Type.Kind() == typeinfo.Decimal { // 1.50 is in the folder of 1.5
		trimmed, scale := value.Decimal().Trim(c.Type.Scale())
		text = trimmed.Append(nil, scale)
	}
	if !utf8.Valid(text) {
		return "", fmt.Errorf("partition column %s has the value %.100q, which is not UTF-8", c.Name, text)
	}
	return cmp.Or(string(text), DefaultPartition), nil
}

// canonical returns a constant as Hive stores it: 01 is 1 in a column of numbers.
func canonical(c Column, v hiveql.PartitionValue) (string, error) {
	if v.Value == DefaultPartition {
		return v.Value, nil
	}
	value := oi.Parser(c.Type)([]byte(v.Value))
	if value.IsNull() || v.Value == "" {
		return "", v.Errorf("%q cannot be a value of partition column %s, which is %s", v.Value, c.Name, c.Type)
	}
	return valueText(c, value)
}

func (t *Table) partitionColumn(v hiveql.PartitionValue) (int, error) {
	if len(t.PartitionColumns) == 0 {
		return 0, v.Errorf("table %s is not partitioned", t)
	}
	i := Index(t.PartitionColumns, v.Column)
	if i < 0 {
		return 0, v.Errorf("table %s has no partition column %q%s", t, v.Column, suggest.Hint(v.Column, Names(t.PartitionColumns)))
	}
	return i, nil
}

// Static returns the values that a spec gives for the first partition columns. The rest are dynamic.
func (t *Table) Static(spec hiveql.PartitionSpec) ([]string, error) {
	values, named := make([]string, len(t.PartitionColumns)), map[string]bool{}
	for _, v := range spec {
		i, err := t.partitionColumn(v)
		switch {
		case err != nil:
		case named[v.Column]:
			err = v.Errorf("partition column %s is named twice", v.Column)
		case v.Op == "=":
			values[i], err = canonical(t.PartitionColumns[i], v)
		case v.Op != "":
			err = v.Errorf("only = can be used here")
		}
		named[v.Column] = true
		if err != nil {
			return nil, err
		}
	}
	first := slices.Index(values, "")
	if first < 0 {
		return values, nil
	}
	if strings.Join(values[first:], "") != "" {
		return nil, spec[0].Errorf("partition column %s needs a value, since a later one has one", t.PartitionColumns[first].Name)
	}
	return values[:first], nil
}

// Whole is like Static for a spec that must have a value for each partition column.
func (t *Table) Whole(spec hiveql.PartitionSpec) ([]string, error) {
	values, err := t.Static(spec)
	if err == nil && len(values) < len(t.PartitionColumns) {
		err = fmt.Errorf("table %s needs PARTITION (...) with a value for %s", t, strings.Join(Names(t.PartitionColumns), " and "))
	}
	return values, err
}

// Select returns the partitions that meet all of a spec's conditions.
func (tx *Tx) Select(t *Table, spec hiveql.PartitionSpec) ([]Partition, error) {
	partitions, err := tx.Partitions(t)
	if err != nil {
		return nil, err
	}
	for _, v := range spec {
		i, err := t.partitionColumn(v)
		if err != nil {
			return nil, err
		}
		meets, err := condition(t.PartitionColumns[i], v)
		if err != nil {
			return nil, err
		}
		partitions = slices.DeleteFunc(partitions, func(p Partition) bool { return !meets(p.Values[i]) })
	}
	return partitions, nil
}

func condition(c Column, v hiveql.PartitionValue) (func(text string) bool, error) {
	if v.Op == "" {
		return func(string) bool { return true }, nil
	}
	parse := oi.Parser(c.Type)
	compare, err := oi.Comparer(oi.Standard(c.Type), oi.Standard(c.Type))
	bound := parse([]byte(v.Value))
	if bound.IsNull() && v.Value != DefaultPartition && v.Op != "=" {
		_, err = canonical(c, v)
	}
	return func(text string) bool {
		value := parse([]byte(text))
		if value.IsNull() || bound.IsNull() || text == DefaultPartition || v.Value == DefaultPartition {
			return v.Op == "=" && text == v.Value || v.Op == "<>" && text != v.Value
		}
		return strings.Contains(v.Op, [...]string{"<", "=", ">"}[cmp.Compare(compare(value, bound), 0)+1])
	}, err
}
