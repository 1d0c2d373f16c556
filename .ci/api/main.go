// Api prints a line for each exported name, field and method of the package in the current folder.
// A release's API is kept if main prints all of its lines too. The lines name no package, so that a
// type may move and leave an alias behind, which apidiff takes for a break.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"log"
)

func main() {
	pkg, err := importer.ForCompiler(token.NewFileSet(), "source", nil).(types.ImporterFrom).ImportFrom(".", ".", 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			fmt.Println("const", name, written(object.Type()), object.Val())
		case *types.TypeName:
			printType(name, object.Type())
		default:
			fmt.Println(name, written(object.Type()))
		}
	}
}

func printType(name string, t types.Type) {
	fmt.Println("type", name)
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Exported() {
				fmt.Printf("%s.%s %s\n", name, field.Name(), written(field.Type()))
			}
		}
	} else {
		fmt.Println("type", name, written(t.Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method.Obj().Exported() {
			fmt.Printf("%s.%s %s\n", name, method.Obj().Name(), written(method.Type()))
		}
	}
}

func written(t types.Type) string {
	return types.TypeString(t, func(*types.Package) string { return "" })
}
