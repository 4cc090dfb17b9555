package session

import (
	"context"

	"github.com/miniq/miniq/internal/ddl"
	"github.com/miniq/miniq/internal/hiveql"
	"github.com/miniq/miniq/internal/infer"
)

// Schema returns the statements that declare a file, folder or pattern as it is inferred.
func (s *Session) Schema(ctx context.Context, path string) (_ string, err error) {
	defer recoverInto(&err)
	location := path
	if path != "-" {
		if location, err = s.warehouse.Existing(ctx, path); err != nil {
			return "", err
		}
	}
	t, err := s.inferrer.Table(ctx, location)
	if err != nil {
		return "", err
	}
	t.Name, t.External = infer.TableName(location), true
	if path == "-" {
		t.Location = ""
	}
	script := ddl.CreateStatement(t) + ";\n"
	if len(t.PartitionColumns) > 0 {
		script += "MSCK REPAIR TABLE " + hiveql.QuoteName(t.Name) + ";\n"
	}
	return script, nil
}
