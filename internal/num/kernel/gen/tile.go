package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// eachTileVector emits the loops of kernel.Tile. body gets a vector of the tile, and that of the picture under it.
func eachTileVector(body func(tile, picture operand.Mem), endRow func()) {
	const floatBytes = 4
	tile, row, vectors, stride := argument("tile"), argument("picture"), argument("vectors"), argument("stride")
	repeat("row", argument("rows"), func() {
		picture := copied(row)
		repeat("vector", copied(vectors), func() {
			body(half(tile, 0), half(picture, 0))
			build.ADDQ(operand.Imm(vectorBytes), tile)
			build.ADDQ(operand.Imm(vectorBytes), picture)
		})
		endRow()
		build.LEAQ(operand.Mem{Base: row, Index: stride, Scale: floatBytes}, row)
	})
}

// tileDot emits kernel.Tile.Dot.
func tileDot() {
	build.TEXT("tileDotAVX2", build.NOSPLIT, "func(tile, picture *float32, rows, vectors, stride int) float32")
	build.Pragma("noescape")
	total, sum := zeroed(), zeroed()
	eachTileVector(func(tile, picture operand.Mem) { build.VFMADD231PS(picture, load(tile), sum) }, func() {
		build.VADDPS(sum, total, total) // Each row has a sum of its own, so that the rows overlap in time.
		build.VXORPS(sum, sum, sum)
	})
	var low reg.Register = total.AsX()
	build.VEXTRACTF128(operand.Imm(1), total, sum.AsX())
	build.VADDPS(sum.AsX(), low, low)
	build.VHADDPS(low, low, low)
	build.VHADDPS(low, low, low)
	build.VZEROUPPER()
	build.Store(low, build.ReturnIndex(0))
	build.RET()
}

// tileAdd emits kernel.Tile.AddTo.
func tileAdd() {
	build.TEXT("tileAddAVX2", build.NOSPLIT, "func(tile, picture *float32, rows, vectors, stride int, scale float32)")
	build.Pragma("noescape")
	scale := single.splat(avx2, "scale")
	eachTileVector(func(tile, picture operand.Mem) {
		sum := load(picture)
		build.VFMADD231PS(tile, scale, sum)
		build.VMOVUPS(sum, picture)
	}, func() {})
	finish()
}
