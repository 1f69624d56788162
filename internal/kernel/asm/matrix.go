package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func emitMatrixKernels() {
	emitFunction("combineRows", "func(dst, weights, matrix []float64)", emitCombineRows)
	emitFunction("dotRows", "func(dst, matrix, x []float64)", func() {
		dst, row, x, n, i := loadPointer("dst"), loadPointer("matrix"), loadPointer("x"), loadLength("x"), newCounter()
		emitCountedLoop(i, loadLength("dst"), 1, func() {
			build.VMOVSD(emitDot(x, row, n).AsX(), indexElement(dst, i))
			advancePointer(row, n)
		})
	})
	emitFunction("findColumnBounds", "func(low, high, matrix []float64)", emitColumnBounds)
	emitFunction("rescaleColumns", "func(dst []float64, stride int, matrix, origin []float64, divisor float64)", emitRescaleColumns)
}

// emitCombineRows skips a row of zero weight by a branch in a wide matrix, and by a mask in a
// narrow one, where a mispredicted branch would cost more than the row.
func emitCombineRows() {
	dst, weights, n, rows, zeros := loadPointer("dst"), loadPointer("weights"), loadLength("dst"), loadLength("weights"), newZeroVector()
	emitBlockLoop(n, func(b columnBlock) {
		var sums []reg.Register
		for range b.parts {
			sums = append(sums, b.view(newZeroVector()))
		}
		row, i := loadPointer("matrix"), newCounter()
		emitCountedLoop(i, rows, 1, func() {
			weight, used, skip := emitBroadcast(indexElement(weights, i)), build.YMM(), newLabel("skip")
			if b.isWholeRow {
				build.VCMPPD(notEqual, zeros, weight, used)
			} else {
				bits := build.GP64()
				build.MOVQ(indexElement(weights, i), bits)
				build.ADDQ(bits, bits) // drops the sign
				build.JZ(skip)
			}
			for k, part := range b.parts {
				v := b.view(build.YMM())
				b.mul(part(row), b.view(weight), v)
				if b.isWholeRow {
					build.VANDPD(b.view(used), v, v)
				}
				b.add(v, sums[k], sums[k])
			}
			emitLabel(skip)
			advancePointer(row, n)
		})
		b.storeRow(sums, dst)
	})
}

// emitRowLoop runs body on the rows, of n elements, of the parameter matrix.
func emitRowLoop(n reg.Register, body func(row reg.Register)) {
	row, end := loadPointer("matrix"), build.GP64()
	build.LEAQ(indexElement(row, loadLength("matrix")), end)
	emitWhile(row, end, func() {
		body(row)
		advancePointer(row, n)
	})
}

func emitColumnBounds() {
	n := loadLength("low")
	emitBlockLoop(n, func(b columnBlock) {
		first := loadPointer("matrix")
		low, high := b.loadRow(first), b.loadRow(first)
		emitRowLoop(n, func(row reg.Register) {
			for k, v := range b.loadRow(row) {
				b.min(low[k], v, low[k])
				b.max(high[k], v, high[k])
			}
		})
		b.storeRow(low, loadPointer("low"))
		b.storeRow(high, loadPointer("high"))
	})
}

func emitRescaleColumns() {
	n, stride, divisor := loadLength("origin"), loadInteger("stride"), emitBroadcast(getAddress("divisor"))
	emitBlockLoop(n, func(b columnBlock) {
		dst, origin := loadPointer("dst"), b.loadRow(loadPointer("origin"))
		emitRowLoop(n, func(row reg.Register) {
			values := b.loadRow(row)
			for k, v := range values {
				b.sub(origin[k], v, v)
				b.div(b.view(divisor), v, v)
			}
			b.storeRow(values, dst)
			advancePointer(dst, stride)
		})
	})
}

// declareConstant declares values in read-only memory.
func declareConstant(name string, values ...operand.Constant) operand.Mem {
	m := build.GLOBL(name, build.RODATA|build.NOPTR)
	for i, v := range values {
		build.DATA(8*i, v)
	}
	return m
}
