package hiveql

import "strings"

func (p *parser) create(at definition) Statement {
	orReplace, temporary := p.accept("or", "replace"), p.accept("temporary")
	p.refuse("index", "materialized", "role", "transactional")
	if orReplace || p.at("view") {
		p.expect("view")
		return p.createView(&CreateView{definition: at, OrReplace: orReplace})
	}
	management := p.acceptAny("external", "managed")
	if management != "" && !p.at("table") {
		p.expected("TABLE")
	}
	switch p.expectAny("table", "view", "database", "schema", "function", "macro") {
	case "table":
		return p.createTable(&CreateTable{definition: at, Temporary: temporary, External: management == "external"})
	case "function":
		f := &CreateFunction{Pos: at.Pos, Name: p.functionName(), Temporary: temporary}
		p.expect("as")
		f.Class = p.text()
		if p.accept("using") {
			list(p, func() string { return p.expectAny("jar", "file", "archive") + p.text() })
		}
		return f
	case "macro":
		return p.createMacro(at.Pos)
	}
	d := &CreateDatabase{definition: at, IfNotExists: p.accept("if", "not", "exists"), Name: p.databaseName(), Comment: p.textAfter("comment")}
	if p.accept("location") {
		d.Location = p.path()
	}
	p.textAfter("managedlocation")
	if p.accept("with", "dbproperties") {
		d.Properties = p.properties()
	}
	return d
}

func (p *parser) createMacro(pos Pos) *CreateMacro {
	m := &CreateMacro{Pos: pos, Name: p.functionName()}
	if !p.accept("(", ")") {
		m.Params = enclosedList(p, p.column)
	}
	start := p.pos()
	m.Body = p.expr()
	p.checkWindows()
	m.Text = p.textFrom(start)
	return m
}

func (p *parser) createView(v *CreateView) *CreateView {
	v.IfNotExists, v.Name = p.accept("if", "not", "exists"), p.tableName()
	if p.at("(") {
		v.Columns = enclosedList(p, func() Column {
			return Column{Pos: p.pos(), Name: p.columnName(), Comment: p.textAfter("comment")}
		})
	}
	v.Comment = p.textAfter("comment")
	if p.accept("tblproperties") {
		v.Properties = p.properties()
	}
	p.expect("as")
	return p.viewQuery(v)
}

func (p *parser) viewQuery(v *CreateView) *CreateView {
	start, params := p.pos(), *p.params
	v.Query = p.query()
	if *p.params > params {
		p.failAt(start, "a view cannot have parameters")
	}
	v.Text = p.textFrom(start)
	return v
}

func (p *parser) createTable(t *CreateTable) *CreateTable {
	t.IfNotExists, t.Name = p.accept("if", "not", "exists"), p.tableName()
	if p.accept("like") {
		t.Like = new(p.tableName())
	} else if p.at("(") {
		t.Columns = p.columns(&t.Ignored)
	}
	t.Storage.Pos = t.Name.Pos
	seen := map[string]bool{}
	for pos, word := p.pos(), p.peek(0).text; p.tableClause(t); pos, word = p.pos(), p.peek(0).text {
		if seen[word] {
			p.failAt(pos, "the table has this clause twice")
		}
		seen[word] = true
	}
	if t.Like == nil && p.accept("as") {
		t.As = p.query()
		if t.Columns != nil {
			p.failAt(t.Columns[0].Pos, "CREATE TABLE AS takes its columns from the query")
		}
	}
	for _, column := range t.PartitionedBy {
		if column.Type == nil && t.As == nil {
			p.failAt(column.Pos, "the partition column needs a type")
		}
	}
	return t
}

// tableClause reads one clause, and reports whether there was one. Hive fixes their order; this does not.
func (p *parser) tableClause(t *CreateTable) bool {
	switch pos := p.pos(); {
	case p.accept("comment"):
		t.Comment = p.text()
	case p.accept("partitioned", "by"):
		if p.peek(2).is(",", ")") {
			t.PartitionedBy = enclosedList(p, func() Column { return Column{Pos: p.pos(), Name: p.columnName()} })
		} else {
			t.PartitionedBy = p.columns(&t.Ignored)
		}
	case p.at("clustered", "by"):
		t.Buckets = new(p.buckets())
	case p.accept("skewed", "by"):
		p.skipEnclosed()
		p.expect("on")
		p.skipEnclosed()
		if p.accept("stored", "as", "directories") {
			p.failAt(pos, "list bucketing (STORED AS DIRECTORIES) is not supported")
		}
	case p.at("row", "format"):
		t.Storage.RowFormat = p.rowFormat()
	case p.accept("stored", "as"):
		p.fileFormat(&t.Storage)
	case p.at("stored", "by"):
		p.failAt(pos, "storage handlers (STORED BY) are not supported")
	case p.accept("location"):
		t.Location = p.path()
	case p.accept("tblproperties"):
		t.Properties = p.properties()
	default:
		return false
	}
	return true
}

func (p *parser) skipEnclosed() {
	closer := p.peek(0).closer
	if closer == 0 {
		p.expected("a list in parentheses")
	}
	p.next = closer + 1
}

func (p *parser) column() Column {
	return Column{Pos: p.pos(), Name: p.columnName(), Type: p.dataType()}
}

// columns reads column definitions in parentheses, and notes the constraints among them.
func (p *parser) columns(ignored *[]string) []Column {
	var columns []Column
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		if !p.tableConstraint(ignored) {
			columns = append(columns, p.columnDefinition(ignored))
		}
	}
	p.expect(")")
	return columns
}

func (p *parser) columnDefinition(ignored *[]string) Column {
	c := p.column()
	if strings.ContainsAny(c.Name, ".:") {
		p.failAt(c.Pos, "a column's name cannot hold a dot or a colon")
	}
	for p.at("comment") || p.constraint(ignored) {
		if p.accept("comment") {
			c.Comment = p.text()
		}
	}
	return c
}

func (p *parser) tableConstraint(ignored *[]string) bool {
	named := p.at("constraint") && p.peek(2).is("primary", "foreign", "unique", "check")
	return (named || p.at("primary", "key") || p.at("foreign", "key") || p.at("unique", "(") || p.at("check", "(")) && p.constraint(ignored)
}

// constraint reads a constraint, if there is one. It notes those that Hive would act on.
func (p *parser) constraint(ignored *[]string) bool {
	start := p.pos()
	if p.accept("constraint") {
		p.anyName("a constraint's name")
	}
	enforced := true
	switch {
	case p.accept("not", "null"):
	case p.accept("default"):
		p.unary()
	case p.accept("check"):
		p.expr()
	case p.accept("primary", "key"), p.accept("unique"), p.accept("foreign", "key"), p.at("references"):
		enforced = false
		p.optionalNames()
		if p.accept("references") {
			p.tableName()
			p.optionalNames()
		}
	default:
		if p.pos() != start {
			p.expected("a constraint")
		}
		return false
	}
	text := p.textFrom(start)
	if p.accept("disable") || p.accept("not", "enforced") {
		enforced = false
	}
	p.acceptAny("enable", "enforced")
	p.acceptAny("validate", "novalidate")
	p.acceptAny("rely", "norely")
	if enforced {
		*ignored = append(*ignored, text)
	}
	return true
}

func (p *parser) buckets() Buckets {
	b := Buckets{Pos: p.pos()}
	if p.accept("clustered", "by") {
		b.Columns = enclosedList(p, p.columnName)
		if p.accept("sorted", "by") {
			b.SortedBy = enclosedList(p, func() SortColumn {
				column := SortColumn{Name: p.columnName(), Descending: p.acceptAny("asc", "desc") == "desc"}
				p.nullOrder()
				return column
			})
		}
	}
	p.expect("into")
	if b.Count = int(p.integer(32)); b.Count == 0 {
		p.failAt(b.Pos, "the number of buckets must be at least 1")
	}
	p.expect("buckets")
	return b
}

var delimiterClauses = []struct {
	words []string
	key   string
}{
	{[]string{"fields", "terminated", "by"}, "field.delim"},
	{[]string{"escaped", "by"}, "escape.delim"},
	{[]string{"collection", "items", "terminated", "by"}, "collection.delim"},
	{[]string{"map", "keys", "terminated", "by"}, "mapkey.delim"},
	{[]string{"lines", "terminated", "by"}, "line.delim"},
	{[]string{"null", "defined", "as"}, "serialization.null.format"},
}

// rowFormat reads ROW FORMAT, if it is there.
func (p *parser) rowFormat() *RowFormat {
	f := &RowFormat{Pos: p.pos(), Properties: map[string]string{}}
	if !p.accept("row", "format") {
		return nil
	}
	if p.expectAny("delimited", "serde") == "serde" {
		return new(p.serde())
	}
	for start := -1; start != p.next; {
		start = p.next
		for _, clause := range delimiterClauses {
			if p.accept(clause.words...) {
				f.Properties[clause.key] = p.text()
			}
		}
	}
	if line, ok := f.Properties["line.delim"]; ok && line != "\n" && line != "10" {
		p.failAt(f.Pos, `LINES TERMINATED BY can only be '\n'`)
	}
	if field, ok := f.Properties["field.delim"]; ok {
		f.Properties["serialization.format"] = field
	}
	return f
}

func (p *parser) serde() RowFormat {
	f := RowFormat{Pos: p.pos(), SerDe: p.text()}
	if f.SerDe == "" {
		p.failAt(f.Pos, "the SerDe's name is empty")
	}
	if p.accept("with", "serdeproperties") {
		f.Properties = p.properties()
	}
	return f
}

func (p *parser) fileFormat(s *Storage) {
	s.Pos = p.pos()
	if !p.accept("inputformat") {
		s.Format = p.anyName("a file format")
		return
	}
	s.Format = p.text()
	p.expect("outputformat")
	s.OutputFormat = p.text()
}

func (p *parser) properties() map[string]string {
	properties := map[string]string{}
	p.expect("(")
	for more := !p.at(")"); more; more = p.accept(",") {
		key := p.text()
		p.expect("=")
		properties[key] = p.text()
	}
	p.expect(")")
	return properties
}
