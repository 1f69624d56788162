package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// panelRows is the number of rows that are updated across the whole width at a time, so that a
// large tableau streams through the cache.
const panelRows = 32

var firstIndices, indexStep, allMinusOne, one, minusOne, oneMinusMargin operand.Mem

func emitSimplexKernels() {
	firstIndices = declareConstant("firstIndices", operand.U64(1), operand.U64(2), operand.U64(3), operand.U64(4))
	indexStep = declareConstant("indexStep", operand.U64(laneCount), operand.U64(laneCount), operand.U64(laneCount), operand.U64(laneCount))
	allMinusOne = declareConstant("allMinusOne", operand.I64(-1), operand.I64(-1), operand.I64(-1), operand.I64(-1))
	one = declareConstant("one", operand.F64(1))
	minusOne = declareConstant("minusOne", operand.F64(-1))
	oneMinusMargin = declareConstant("oneMinusMargin", operand.F64(1-0x1p-50))

	emitFunction("gatherColumn", "func(column, cells []float64, width, c int)", emitGatherColumn)
	emitFunction("exchangeVariables", "func(cells, rhs, column, cost, norms, pivotRow []float64, r, c int, pivot, enteringCost float64)", func() {
		emitRHSUpdate()
		emitPivotRowUpdate()
		emitCellUpdate()
	})
	emitFunction("findSteepestEdge", "func(cost, norms []float64, floor float64) int", emitSteepestEdge)
	emitFunction("findBlockingRow", "func(values, rates []float64, slack, floor float64) int", emitRatioTest)
}

// emitGatherColumn stores whole vectors, which the ratio test can then load without a stall.
func emitGatherColumn() {
	column, cell, stride := loadPointer("column"), loadPointer("cells"), loadInteger("width")
	advancePointer(cell, loadInteger("c"))
	emitVectorLoop(loadLength("column"), func(i reg.Register) {
		pairs := [2]vector{build.YMM(), build.YMM()}
		for _, pair := range pairs {
			build.VMOVSD(operand.Mem{Base: cell}, pair.AsX())
			build.VMOVHPD(indexElement(cell, stride), pair.AsX(), pair.AsX())
			advancePointer(cell, stride)
			advancePointer(cell, stride)
		}
		build.VINSERTF128(operand.Imm(1), pairs[1].AsX(), pairs[0], pairs[0])
		build.VMOVUPD(pairs[0], indexElement(column, i))
	})
}

// laneSelector produces the masks that select one index in a sequence of vectors.
type laneSelector struct{ distance vector }

func newLaneSelector(index string) laneSelector {
	distance := emitBroadcast(getAddress(index))
	build.VPSUBQ(firstIndices, distance, distance)
	return laneSelector{distance}
}

// emitNextMask returns the next vector's mask, which is set where distance is −1.
func (s laneSelector) emitNextMask() vector {
	mask := build.YMM()
	build.VPCMPEQQ(allMinusOne, s.distance, mask)
	build.VPSUBQ(indexStep, s.distance, s.distance)
	return mask
}

func emitRHSUpdate() {
	rhs, column, r, leaving := loadPointer("rhs"), loadPointer("column"), loadInteger("r"), newLaneSelector("r")
	quotient := scalar.load(indexElement(rhs, r))
	build.VDIVSD(getAddress("pivot"), quotient, quotient)
	step := emitBroadcast(quotient)
	emitVectorLoop(loadLength("rhs"), func(i reg.Register) {
		v, change := packed.load(indexElement(rhs, i)), build.YMM()
		build.VMULPD(indexElement(column, i), step, change)
		build.VSUBPD(change, v, v)
		build.VBLENDVPD(leaving.emitNextMask(), step, v, v)
		build.VMOVUPD(v, indexElement(rhs, i))
	})
	build.VMOVSD(scalar.load(minusOne), indexElement(column, r))
}

func emitPivotRowUpdate() {
	cost, norms, pivotRow, n := loadPointer("cost"), loadPointer("norms"), loadPointer("pivotRow"), loadLength("pivotRow")
	leaving, offset := loadPointer("cells"), loadInteger("r")
	build.IMULQ(n, offset)
	advancePointer(leaving, offset)
	ones, zeros, enteringCost, entering, quotient := emitBroadcast(one), newZeroVector(), emitBroadcast(getAddress("enteringCost")), newLaneSelector("c"), build.XMM()
	build.VDIVSD(getAddress("pivot"), ones.AsX(), quotient)
	inverse := emitBroadcast(quotient)
	emitVectorLoop(n, func(j reg.Register) {
		v, mask, c := packed.load(indexElement(leaving, j)), entering.emitNextMask(), build.YMM()
		build.VBLENDVPD(mask, ones, v, v)
		build.VMULPD(inverse, v, v)
		build.VMOVUPD(v, indexElement(pivotRow, j))
		build.VANDNPD(indexElement(cost, j), mask, c)
		build.VMULPD(enteringCost, v, v)
		build.VSUBPD(v, c, c)
		build.VMOVUPD(c, indexElement(cost, j))
		build.VMOVUPD(zeros, indexElement(leaving, j))
		build.VMOVUPD(ones, indexElement(norms, j))
	})
}

// emitCellUpdate is the rank-1 update. A block of the pivot row and of the norms
// stays in registers for all the rows of a panel.
func emitCellUpdate() {
	panel, factors, n, rowsLeft := loadPointer("cells"), loadPointer("column"), loadLength("pivotRow"), loadLength("column")
	nextPanel := newLabel("panel")
	emitLabel(nextPanel)
	rows := build.GP64()
	build.MOVQ(operand.U32(panelRows), rows)
	build.CMPQ(rowsLeft, rows)
	build.CMOVQLT(rowsLeft, rows)

	j, entering, columnsLeft, done := newCounter(), newLaneSelector("c"), copyRegister(n), newLabel("done")
	for size := blockVectors; size >= 1; size-- {
		loop, narrower := newLabel("block"), newLabel("narrower")
		emitLabel(loop)
		build.CMPQ(columnsLeft, operand.Imm(uint64(size*laneCount)))
		build.JL(narrower)
		emitBlockUpdate(columnBlock{instructionSet: packed, parts: makeAddresses(size, laneCount, nil)}, panel, factors, rows, j, n, entering)
		build.ADDQ(operand.Imm(uint64(size*laneCount)), j)
		build.SUBQ(operand.Imm(uint64(size*laneCount)), columnsLeft)
		build.JZ(done)
		build.JMP(loop)
		emitLabel(narrower)
	}
	emitLabel(done)
	advancePointer(factors, rows)
	build.IMULQ(n, rows)
	advancePointer(panel, rows)
	build.SUBQ(operand.Imm(panelRows), rowsLeft)
	build.JG(nextPanel)
}

func emitBlockUpdate(b columnBlock, panel, factors, rows, j, n reg.Register, entering laneSelector) {
	offsetRow := func(row reg.Register) reg.Register {
		advancePointer(row, j)
		return row
	}
	pivot, norms := b.loadRow(offsetRow(loadPointer("pivotRow"))), b.loadRow(offsetRow(loadPointer("norms")))
	var masks []vector
	for range b.parts {
		masks = append(masks, entering.emitNextMask())
	}
	row, i := offsetRow(copyRegister(panel)), newCounter()
	emitCountedLoop(i, rows, 1, func() {
		factor := emitBroadcast(indexElement(factors, i))
		for k, part := range b.parts {
			v, change := build.YMM(), build.YMM()
			build.VANDNPD(part(row), masks[k], v)
			build.VMULPD(pivot[k], factor, change)
			build.VSUBPD(change, v, v)
			build.VMOVUPD(v, part(row))
			build.VMULPD(v, v, v)
			build.VADDPD(v, norms[k], norms[k])
		}
		advancePointer(row, n)
	})
	b.storeRow(norms, offsetRow(loadPointer("norms")))
}

// emitArgMax returns the index of the largest eligible score, or −1.
func emitArgMax(n reg.Register, candidate func(i reg.Register) (score, eligible reg.Register)) {
	best, indices := newZeroVector(), packed.load(firstIndices)
	emitVectorLoop(n, func(i reg.Register) {
		score, eligible := candidate(i)
		build.VPBLENDD(operand.Imm(0b01010101), indices, score, score)
		build.VANDPD(eligible, score, score)
		build.VMAXPD(best, score, best)
		build.VPADDQ(indexStep, indices, indices)
	})
	reduceLanes(best, packed.max)
	index := build.GP64()
	build.VMOVD(best.AsX(), index.As32())
	build.DECQ(index)
	build.Store(index, build.ReturnIndex(0))
}

// loadAbove loads a vector, with the mask of its lanes that exceed floor.
func loadAbove(from operand.Mem, floor vector) (v, above reg.Register) {
	v, above = packed.load(from), build.YMM()
	build.VCMPPD(greater, floor, v, above)
	return v, above
}

func emitSteepestEdge() {
	cost, norms, floor := loadPointer("cost"), loadPointer("norms"), emitBroadcast(getAddress("floor"))
	emitArgMax(loadLength("cost"), func(j reg.Register) (score, eligible reg.Register) {
		score, eligible = loadAbove(indexElement(cost, j), floor)
		build.VMULPD(score, score, score)
		build.VDIVPD(indexElement(norms, j), score, score)
		return score, eligible
	})
}

func emitRatioTest() {
	values, rates, n := loadPointer("values"), loadPointer("rates"), loadLength("values")
	slack, floor, zeros, inverseStep := emitBroadcast(getAddress("slack")), emitBroadcast(getAddress("floor")), newZeroVector(), newZeroVector()
	emitVectorLoop(n, func(i reg.Register) {
		rate, decreasing := loadAbove(indexElement(rates, i), floor)
		distance := packed.load(indexElement(values, i))
		build.VMAXPD(zeros, distance, distance)
		build.VADDPD(slack, distance, distance)
		build.VDIVPD(distance, rate, rate)
		build.VANDPD(decreasing, rate, rate)
		build.VMAXPD(inverseStep, rate, inverseStep)
	})
	reduceLanes(inverseStep, packed.max)
	build.VMULSD(oneMinusMargin, inverseStep.AsX(), inverseStep.AsX())
	inverseStep = emitBroadcast(inverseStep.AsX())
	emitArgMax(n, func(i reg.Register) (rate, eligible reg.Register) {
		rate, eligible = loadAbove(indexElement(rates, i), floor)
		withinStep := build.YMM()
		build.VMULPD(indexElement(values, i), inverseStep, withinStep)
		build.VCMPPD(lessOrEqual, rate, withinStep, withinStep)
		build.VANDPD(withinStep, eligible, eligible)
		return rate, eligible
	})
}

func emitOffsetKernels() {
	infinity := declareConstant("infinity", operand.U64(math.Float64bits(math.Inf(1))))
	emitFunction("normalizeOffsets", "func(dst, base, offset []float64, scale, origin, divisor, limit float64) float64", func() {
		dst, base, offset, n := loadPointer("dst"), loadPointer("base"), loadPointer("offset"), loadLength("dst")
		scale, origin, lowest, nanFlag := emitBroadcast(getAddress("scale")), emitBroadcast(getAddress("origin")), emitBroadcast(infinity), newZeroVector()
		emitElementLoop(n, func() { reduceLanes(lowest, packed.min); reduceLanes(nanFlag, packed.add) }, func(w instructionSet, j reg.Register) {
			v, shift := w.load(indexElement(base, j)), w.load(indexElement(offset, j))
			w.mul(w.view(scale), v, v)
			w.sub(w.view(origin), shift, shift)
			w.add(shift, v, v)
			w.move(v, indexElement(dst, j))
			w.min(w.view(lowest), v, w.view(lowest))
			w.sub(v, v, v)
			w.add(v, w.view(nanFlag), w.view(nanFlag))
		})
		scalar.add(newZeroVector().AsX(), lowest.AsX(), lowest.AsX())
		scalar.add(lowest.AsX(), nanFlag.AsX(), nanFlag.AsX())
		storeResult(nanFlag)
		minimum, divisor, limit := emitBroadcast(lowest.AsX()), emitBroadcast(getAddress("divisor")), emitBroadcast(getAddress("limit"))
		emitMap(dst, n, func(w instructionSet, j reg.Register) reg.Register {
			v := w.load(indexElement(dst, j))
			w.sub(w.view(minimum), v, v)
			w.div(w.view(divisor), v, v)
			w.min(w.view(limit), v, v)
			return v
		})
	})
	emitFunction("findMinCost", "func(sign float64, payoffs, offset, mix []float64) (lowest, meanOffset float64)", func() {
		payoffs, offset, n, sign, lowest := loadPointer("payoffs"), loadPointer("offset"), loadLength("payoffs"), emitBroadcast(getAddress("sign")), emitBroadcast(infinity)
		emitElementLoop(n, func() { reduceLanes(lowest, packed.min) }, func(w instructionSet, j reg.Register) {
			v := w.load(indexElement(payoffs, j))
			w.mul(w.view(sign), v, v)
			w.add(indexElement(offset, j), v, v)
			w.min(w.view(lowest), v, w.view(lowest))
		})
		scalar.add(newZeroVector().AsX(), lowest.AsX(), lowest.AsX())
		scalar.move(lowest.AsX(), getResultAddress("lowest"))
		scalar.move(emitDot(offset, loadPointer("mix"), n).AsX(), getResultAddress("meanOffset"))
	})
}
