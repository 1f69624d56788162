package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	laneCount    = 4
	blockVectors = 4 // vectors of a matrix's row that are handled together
)

// Predicates of VCMPPD.
var (
	notEqual    = operand.Imm(0x04)
	lessOrEqual = operand.Imm(0x12)
	greater     = operand.Imm(0x1e)
)

type vector = reg.VecVirtual

type instruction = func(b, a, dst operand.Op)

// instructionSet holds the packed or the scalar form of each instruction, so that a loop body
// is written once for both.
type instructionSet struct {
	view                         func(vector) reg.Register
	move                         func(...operand.Op)
	add, sub, mul, div, max, min instruction
}

func wrapTernary(emit func(...operand.Op)) instruction {
	return func(b, a, dst operand.Op) { emit(b, a, dst) }
}

var (
	packed = instructionSet{
		vector.AsY, build.VMOVUPD,
		wrapTernary(build.VADDPD), wrapTernary(build.VSUBPD), wrapTernary(build.VMULPD),
		wrapTernary(build.VDIVPD), wrapTernary(build.VMAXPD), wrapTernary(build.VMINPD),
	}
	scalar = instructionSet{
		vector.AsX, build.VMOVSD,
		wrapTernary(build.VADDSD), wrapTernary(build.VSUBSD), wrapTernary(build.VMULSD),
		wrapTernary(build.VDIVSD), wrapTernary(build.VMAXSD), wrapTernary(build.VMINSD),
	}
)

func (w instructionSet) load(from operand.Mem) reg.Register {
	v := w.view(build.YMM())
	w.move(from, v)
	return v
}

func newZeroVector() vector {
	v := build.YMM()
	build.VXORPD(v, v, v)
	return v
}

func emitBroadcast(from operand.Op) vector {
	v := build.YMM()
	build.VBROADCASTSD(from, v)
	return v
}

// reduceLanes leaves (v₀ op v₂) op (v₁ op v₃) in v's first lane.
func reduceLanes(v vector, op instruction) {
	other := build.XMM()
	build.VEXTRACTF128(operand.Imm(1), v, other)
	op(v.AsX(), other, v.AsX())
	build.VUNPCKHPD(v.AsX(), v.AsX(), other)
	op(v.AsX(), other, v.AsX())
}

var labelCount int

func newLabel(name string) operand.LabelRef {
	labelCount++
	return operand.LabelRef(fmt.Sprint(name, labelCount))
}

func emitLabel(label operand.LabelRef) { build.Label(string(label)) }

// emitWhile repeats body as long as i < end; body advances i.
func emitWhile(i, end reg.Register, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	build.CMPQ(i, end)
	build.JGE(done)
	emitLabel(loop)
	body()
	build.CMPQ(i, end)
	build.JL(loop)
	emitLabel(done)
}

func emitCountedLoop(i, end reg.Register, step uint64, body func()) {
	emitWhile(i, end, func() {
		body()
		build.ADDQ(operand.Imm(step), i)
	})
}

// emitVectorLoop emits body for the whole vectors among n elements.
func emitVectorLoop(n reg.Register, body func(i reg.Register)) {
	emitVectorLoopFrom(newCounter(), n, body)
}

func emitVectorLoopFrom(i, n reg.Register, body func(i reg.Register)) {
	whole := copyRegister(n)
	build.ANDQ(operand.I8(-laneCount), whole)
	emitCountedLoop(i, whole, laneCount, func() { body(i) })
}

// emitElementLoop emits body for the whole vectors among n elements, then between, then body
// for the remaining elements.
func emitElementLoop(n reg.Register, between func(), body func(w instructionSet, i reg.Register)) {
	emitElementLoopFrom(newCounter(), n, between, body)
}

func emitElementLoopFrom(i, n reg.Register, between func(), body func(w instructionSet, i reg.Register)) {
	emitVectorLoopFrom(i, n, func(i reg.Register) { body(packed, i) })
	between()
	emitCountedLoop(i, n, 1, func() { body(scalar, i) })
}

func emitNothing() {}

// emitMap emits dst[i] = compute(i) for i in [0, n).
func emitMap(dst, n reg.Register, compute func(w instructionSet, i reg.Register) reg.Register) {
	emitElementLoop(n, emitNothing, func(w instructionSet, i reg.Register) { w.move(compute(w, i), indexElement(dst, i)) })
}

// emitSum returns the sum of n terms, in its first lane.
func emitSum(n reg.Register, term func(w instructionSet, i reg.Register) reg.Register) vector {
	sum, i, short := newZeroVector(), newCounter(), newLabel("short")
	// Several running sums hide the latency of an addition.
	build.CMPQ(n, operand.Imm(blockVectors*laneCount))
	build.JL(short)
	sums, whole := [blockVectors]vector{sum, newZeroVector(), newZeroVector(), newZeroVector()}, copyRegister(n)
	build.ANDQ(operand.I8(-blockVectors*laneCount), whole)
	emitWhile(i, whole, func() {
		for _, s := range sums {
			packed.add(term(packed, i), s, s)
			build.ADDQ(operand.Imm(laneCount), i)
		}
	})
	reduceVectors(sums)
	emitLabel(short)
	emitElementLoopFrom(i, n, func() { reduceLanes(sum, packed.add) }, func(w instructionSet, i reg.Register) {
		w.add(term(w, i), w.view(sum), w.view(sum))
	})
	return sum
}

// reduceVectors leaves (v₀ + v₂) + (v₁ + v₃) in v₀.
func reduceVectors(v [blockVectors]vector) {
	packed.add(v[2], v[0], v[0])
	packed.add(v[3], v[1], v[1])
	packed.add(v[1], v[0], v[0])
}

// columnBlock is a run of adjacent matrix columns, as a few vectors or a few scalars.
type columnBlock struct {
	instructionSet
	parts      []func(row reg.Register) operand.Mem
	isWholeRow bool
}

// emitBlockLoop covers n columns with blocks. If n is not a multiple of laneCount, the last
// vector overlaps the previous one, so body must not update in place.
func emitBlockLoop(n reg.Register, body func(columnBlock)) {
	done, wide := newLabel("done"), newLabel("wide")
	build.CMPQ(n, operand.Imm(blockVectors*laneCount))
	build.JG(wide)
	for size := blockVectors; size >= 1; size-- {
		narrower := newLabel("narrower")
		build.CMPQ(n, operand.Imm(uint64(max((size-1)*laneCount+1, laneCount))))
		build.JL(narrower)
		b := columnBlock{packed, makeAddresses(size-1, laneCount, nil), true}
		b.parts = append(b.parts, func(row reg.Register) operand.Mem { return indexElement(row, n).Offset(-8 * laneCount) })
		body(b)
		build.JMP(done)
		emitLabel(narrower)
	}
	for size := laneCount - 1; size >= 1; size-- {
		narrower := newLabel("narrower")
		build.CMPQ(n, operand.Imm(uint64(size)))
		build.JL(narrower)
		body(columnBlock{scalar, makeAddresses(size, 1, nil), true})
		build.JMP(done)
		emitLabel(narrower)
	}
	build.JMP(done)

	emitLabel(wide)
	j, last := newCounter(), copyRegister(n)
	build.SUBQ(operand.Imm(blockVectors*laneCount), last)
	emitCountedLoop(j, n, blockVectors*laneCount, func() {
		build.CMPQ(j, last)
		build.CMOVQGT(last, j)
		body(columnBlock{packed, makeAddresses(blockVectors, laneCount, j), false})
	})
	emitLabel(done)
}

// makeAddresses returns the address functions of partCount parts of step elements each,
// starting at column j, or at 0 if j is nil.
func makeAddresses(partCount, step int, j reg.Register) (addresses []func(reg.Register) operand.Mem) {
	for k := range partCount {
		addresses = append(addresses, func(row reg.Register) operand.Mem {
			if j == nil {
				return operand.Mem{Base: row, Disp: 8 * step * k}
			}
			return indexElement(row, j).Offset(8 * step * k)
		})
	}
	return addresses
}

func (b columnBlock) loadRow(row reg.Register) (values []reg.Register) {
	for _, part := range b.parts {
		values = append(values, b.load(part(row)))
	}
	return values
}

// storeRow writes the overlapping vector first, so that each later load finds its
// value in a single store.
func (b columnBlock) storeRow(values []reg.Register, row reg.Register) {
	for k, value := range slices.Backward(values) {
		b.move(value, b.parts[k](row))
	}
}
