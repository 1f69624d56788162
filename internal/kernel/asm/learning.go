package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/approachsim/approachsim/internal/kernel/series"
)

func emitLearningKernels() {
	emitFunction("addShifted", "func(dst, x []float64, shift float64)", func() {
		dst, x, shift := loadPointer("dst"), loadPointer("x"), emitBroadcast(getAddress("shift"))
		emitMap(dst, loadLength("dst"), func(w instructionSet, i reg.Register) reg.Register {
			v := w.load(indexElement(x, i))
			w.sub(w.view(shift), v, v)
			w.add(indexElement(dst, i), v, v)
			return v
		})
	})
	emitFunction("normalizePositive", "func(dst, x []float64) float64", func() { emitNormalization(emitPositivePart()) })
	emitFunction("softmax", "func(dst, x []float64, rate, largest float64) float64", func() { emitNormalization(emitExponentials()) })
	emitFunction("skipBlocks", "func(weights []float64, u float64) (start int, remainder float64)", emitSkipBlocks)
	emitFunction("findColumnMaxima", "func(dst, shifts, matrix []float64, floor float64)", emitColumnMaxima)
	emitFunction("sumSquaredExcesses", "func(dst, shifts, matrix, levels []float64, floor float64)", emitSquaredExcesses)
}

// emitNormalization emits dst *= 1/sum, and makes sum the kernel's result.
func emitNormalization(sum vector) {
	storeResult(sum)
	quotient := scalar.load(one)
	build.VDIVSD(sum.AsX(), quotient, quotient)
	dst, inverse := loadPointer("dst"), emitBroadcast(quotient)
	emitMap(dst, loadLength("dst"), func(w instructionSet, i reg.Register) reg.Register {
		v := w.view(build.YMM())
		w.mul(indexElement(dst, i), w.view(inverse), v)
		return v
	})
}

func emitExponentials() vector {
	constants := map[float64]operand.Mem{}
	getConstant := func(x float64) operand.Mem {
		if _, ok := constants[x]; !ok {
			bits := operand.U64(math.Float64bits(x))
			constants[x] = declareConstant(fmt.Sprint("exp", len(constants)), bits, bits, bits, bits)
		}
		return constants[x]
	}
	for _, x := range append([]float64{series.MinExponent, math.Log2E, series.RoundingBias, series.Ln2High, series.Ln2Low}, series.Coefficients[:]...) {
		getConstant(x)
	}
	dst, x, rate, largest := loadPointer("dst"), loadPointer("x"), emitBroadcast(getAddress("rate")), emitBroadcast(getAddress("largest"))
	return emitSum(loadLength("dst"), func(w instructionSet, i reg.Register) reg.Register {
		newRegister := func() reg.Register { return w.view(build.YMM()) }
		r, inRange, shifted, k, v := w.load(indexElement(x, i)), newRegister(), newRegister(), newRegister(), newRegister()
		w.sub(w.view(largest), r, r)
		w.mul(w.view(rate), r, r)
		build.VCMPPD(greater, getConstant(series.MinExponent), r, inRange)
		build.VANDPD(inRange, r, r)
		w.mul(getConstant(math.Log2E), r, shifted)
		w.add(getConstant(series.RoundingBias), shifted, shifted)
		w.sub(getConstant(series.RoundingBias), shifted, k)
		for _, part := range []float64{series.Ln2High, series.Ln2Low} {
			w.mul(getConstant(part), k, v)
			w.sub(v, r, r)
		}
		w.move(getConstant(series.Coefficients[0]), v)
		for _, c := range series.Coefficients[1:] {
			w.mul(r, v, v)
			w.add(getConstant(c), v, v)
		}
		build.VPSLLQ(operand.Imm(52), shifted, shifted)
		build.VPADDQ(shifted, v, v)
		build.VANDPD(inRange, v, v)
		w.move(v, indexElement(dst, i))
		return v
	})
}

func emitSkipBlocks() {
	weights, last, i, u, found := loadPointer("weights"), loadLength("weights"), newCounter(), scalar.load(getAddress("u")), newLabel("found")
	build.SUBQ(operand.Imm(blockVectors*laneCount), last)
	emitCountedLoop(i, last, blockVectors*laneCount, func() {
		var block [blockVectors]vector
		for k := range block {
			block[k] = build.YMM()
			packed.move(indexElement(weights, i).Offset(8*laneCount*k), block[k])
		}
		reduceVectors(block)
		reduceLanes(block[0], packed.add)
		build.VUCOMISD(u, block[0].AsX())
		build.JA(found)
		scalar.sub(block[0].AsX(), u, u)
	})
	emitLabel(found)
	build.Store(i, build.Return("start"))
	scalar.move(u, getResultAddress("remainder"))
}

// emitShiftedReduction emits a reduction of shifts[i] + matrix[i][j] over i for each column j,
// starting at initial. It skips rows whose shift is not above floor.
func emitShiftedReduction(initial func() vector, prepare func(columnBlock) func(k int, shifted, accumulator reg.Register)) {
	dst, shifts, n, rows, floor := loadPointer("dst"), loadPointer("shifts"), loadLength("dst"), loadLength("shifts"), scalar.load(getAddress("floor"))
	emitBlockLoop(n, func(b columnBlock) {
		var results []reg.Register
		for range b.parts {
			results = append(results, b.view(initial()))
		}
		include, row, i := prepare(b), loadPointer("matrix"), newCounter()
		emitCountedLoop(i, rows, 1, func() {
			shift, skip := emitBroadcast(indexElement(shifts, i)), newLabel("skip")
			build.VUCOMISD(floor, shift.AsX())
			build.JBE(skip)
			for k, part := range b.parts {
				v := b.view(build.YMM())
				b.add(part(row), b.view(shift), v)
				include(k, v, results[k])
			}
			emitLabel(skip)
			advancePointer(row, n)
		})
		b.storeRow(results, dst)
	})
}

func emitColumnMaxima() {
	lowest := declareConstant("lowest", operand.U64(math.Float64bits(math.Inf(-1))))
	emitShiftedReduction(func() vector { return emitBroadcast(lowest) }, func(b columnBlock) func(int, reg.Register, reg.Register) {
		return func(_ int, v, maximum reg.Register) { b.max(maximum, v, maximum) }
	})
}

func emitSquaredExcesses() {
	zeros := newZeroVector()
	emitShiftedReduction(newZeroVector, func(b columnBlock) func(int, reg.Register, reg.Register) {
		levels := b.loadRow(loadPointer("levels"))
		return func(k int, v, sum reg.Register) {
			b.sub(levels[k], v, v)
			b.max(b.view(zeros), v, v)
			b.mul(v, v, v)
			b.add(v, sum, sum)
		}
	})
}
