package main

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// moduleSource is what the manual must cover of the Go source. One run of a command does not show all of its
// JSON, since a field may be null or left out. So the fields come from the struct that the run has printed.
type moduleSource struct {
	// types has each type under its package's import path and its name, as in "image.Point".
	types        map[string]typeSource
	warningCodes []string
}

// typeSource is a type as it is written in one file.
type typeSource struct {
	expression ast.Expr
	// imports gives the import path for each package name of the file. The name "" is the file's own package.
	imports map[string]string
}

// jsonField is a field of a document. The name of a nested field is its path, as in "stops.merged".
type jsonField struct {
	name string
	// always says that every document has the field at its top level.
	always bool
}

// parseSource reads all Go files but the tests, in whichever folder they lie.
func parseSource(t *testing.T) moduleSource {
	t.Helper()
	module := strings.Fields(readText(t, "go.mod"))[1]
	source := moduleSource{types: map[string]typeSource{}}
	for _, name := range filesEndingIn(t, ".go") {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, readText(t, name), parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		source.add(file, path.Join(module, path.Dir(name)))
	}
	return source
}

// add takes the types and the warning codes of one file of the package at importPath.
func (s *moduleSource) add(file *ast.File, importPath string) {
	imports := map[string]string{"": importPath}
	for _, spec := range file.Imports {
		imported := unquoted(spec.Path)
		imports[cmp.Or(spec.Name, ast.NewIdent(path.Base(imported))).Name] = imported
	}
	for node := range ast.Preorder(file) {
		switch spec := node.(type) {
		case *ast.TypeSpec:
			s.types[importPath+"."+spec.Name.Name] = typeSource{spec.Type, imports}
		case *ast.ValueSpec:
			if !strings.HasSuffix(typeSource{spec.Type, imports}.name(), "/warning.Code") {
				continue
			}
			for _, value := range spec.Values {
				if literal, ok := value.(*ast.BasicLit); ok {
					s.warningCodes = append(s.warningCodes, unquoted(literal))
				}
			}
		}
	}
}

func unquoted(literal *ast.BasicLit) string {
	if literal == nil {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value)
	return text
}

// name returns the key in moduleSource.types that the expression refers to, or "" if it is not a name.
func (t typeSource) name() string {
	switch e := t.expression.(type) {
	case *ast.Ident:
		return t.imports[""] + "." + e.Name
	case *ast.SelectorExpr:
		return t.imports[e.X.(*ast.Ident).Name] + "." + e.Sel.Name
	}
	return ""
}

// fieldsOf returns every field that documents like the given one can have. Of a list, it takes the first object.
func (s moduleSource) fieldsOf(t *testing.T, document []byte) (names []string) {
	t.Helper()
	var list []json.RawMessage
	if json.Unmarshal(document, &list) == nil && len(list) > 0 {
		document = list[0]
	}
	var printed jsonObject
	if err := json.Unmarshal(document, &printed); err != nil {
		t.Fatal(err)
	}
	for name := range s.types {
		fields := s.fields(s.types[name], []string{name})
		if !fit(fields, printed) {
			continue
		}
		for _, field := range fields {
			names = append(names, field.name)
		}
	}
	if names == nil {
		t.Fatalf("no struct has the JSON fields %v", slices.Sorted(maps.Keys(printed)))
	}
	return names
}

// fit reports whether a struct with those fields can have printed the object.
func fit(fields []jsonField, printed jsonObject) bool {
	for name := range printed {
		if !slices.ContainsFunc(fields, func(f jsonField) bool { return f.name == name }) {
			return false
		}
	}
	return !slices.ContainsFunc(fields, func(f jsonField) bool { return f.always && printed[f.name] == nil })
}

// fields returns the JSON fields of a type, through its pointers, slices and names. The names that have led
// to it are in outer, so that a recursive type ends.
func (s moduleSource) fields(t typeSource, outer []string) (fields []jsonField) {
	switch e := t.expression.(type) {
	case *ast.StarExpr:
		return s.fields(typeSource{e.X, t.imports}, outer)
	case *ast.ArrayType:
		return s.fields(typeSource{e.Elt, t.imports}, outer)
	case *ast.StructType:
		for _, field := range e.Fields.List {
			fields = append(fields, s.fieldsOfMember(field, t.imports, outer)...)
		}
		return fields
	}
	named, isOurs := s.types[t.name()]
	if !isOurs || slices.Contains(outer, t.name()) {
		return nil
	}
	return s.fields(named, append(outer, t.name()))
}

// fieldsOfMember returns the JSON fields that one line of a struct gives, by the rules of encoding/json.
func (s moduleSource) fieldsOfMember(member *ast.Field, imports map[string]string, outer []string) []jsonField {
	tagName, options, _ := strings.Cut(reflect.StructTag(unquoted(member.Tag)).Get("json"), ",")
	if tagName == "-" {
		return nil
	}
	typeOfMember := typeSource{member.Type, imports}
	if member.Names == nil { // The fields of an embedded struct are the outer one's, unless it is a nil pointer.
		fields := s.fields(typeOfMember, outer)
		_, isPointer := member.Type.(*ast.StarExpr)
		for i := range fields {
			fields[i].always = fields[i].always && !isPointer
		}
		return fields
	}
	var fields []jsonField
	for _, goName := range member.Names {
		if !goName.IsExported() {
			continue
		}
		name := cmp.Or(tagName, goName.Name)
		fields = append(fields, jsonField{name: name, always: !strings.Contains(options, "omit")})
		for _, nested := range s.fields(typeOfMember, outer) {
			fields = append(fields, jsonField{name: name + "." + nested.name})
		}
	}
	return fields
}
