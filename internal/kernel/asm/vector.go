package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func emitDot(x, y, n reg.Register) vector {
	return emitSum(n, func(w instructionSet, i reg.Register) reg.Register {
		v := w.load(indexElement(x, i))
		w.mul(indexElement(y, i), v, v)
		return v
	})
}

func storeResult(v vector) { build.VMOVSD(v.AsX(), getAddress("ret")) }

func emitVectorKernels() {
	emitFunction("dot", "func(x, y []float64) float64", func() {
		storeResult(emitDot(loadPointer("x"), loadPointer("y"), loadLength("x")))
	})
	emitFunction("sum", "func(x []float64) float64", func() {
		x := loadPointer("x")
		storeResult(emitSum(loadLength("x"), func(w instructionSet, i reg.Register) reg.Register { return w.load(indexElement(x, i)) }))
	})
	emitFunction("squaredDistance", "func(x, y []float64) float64", func() {
		x, y := loadPointer("x"), loadPointer("y")
		storeResult(emitSum(loadLength("x"), func(w instructionSet, i reg.Register) reg.Register {
			v := w.load(indexElement(x, i))
			w.sub(indexElement(y, i), v, v)
			w.mul(v, v, v)
			return v
		}))
	})
	emitScaledKernel("axpy", true)
	emitScaledKernel("scale", false)
	emitFunction("computePositivePart", "func(dst, x []float64) float64", func() { storeResult(emitPositivePart()) })
	emitFunction("addDifference", "func(dst, x, y []float64)", func() {
		dst, x, y := loadPointer("dst"), loadPointer("x"), loadPointer("y")
		emitMap(dst, loadLength("dst"), func(w instructionSet, i reg.Register) reg.Register {
			v := w.load(indexElement(x, i))
			w.sub(indexElement(y, i), v, v)
			w.add(indexElement(dst, i), v, v)
			return v
		})
	})
	emitFunction("normalize", "func(x []float64, floor float64)", emitNormalize)
	emitExtremumKernel("findMax", func(w instructionSet) instruction { return w.max })
	emitExtremumKernel("findMin", func(w instructionSet) instruction { return w.min })
}

func emitPositivePart() vector {
	dst, x, zeros := loadPointer("dst"), loadPointer("x"), newZeroVector()
	return emitSum(loadLength("dst"), func(w instructionSet, i reg.Register) reg.Register {
		v := w.load(indexElement(x, i))
		w.max(w.view(zeros), v, v)
		w.move(v, indexElement(dst, i))
		return v
	})
}

func emitScaledKernel(name string, accumulate bool) {
	emitFunction(name, "func(dst []float64, alpha float64, x []float64)", func() {
		dst, x, alpha := loadPointer("dst"), loadPointer("x"), emitBroadcast(getAddress("alpha"))
		emitMap(dst, loadLength("dst"), func(w instructionSet, i reg.Register) reg.Register {
			v := w.view(build.YMM())
			w.mul(indexElement(x, i), w.view(alpha), v)
			if accumulate {
				w.add(indexElement(dst, i), v, v)
			}
			return v
		})
	})
}

func emitNormalize() {
	x, n, floor := loadPointer("x"), loadLength("x"), emitBroadcast(getAddress("floor"))
	sum := emitBroadcast(emitSum(n, func(w instructionSet, i reg.Register) reg.Register {
		v, above := w.load(indexElement(x, i)), w.view(build.YMM())
		build.VCMPPD(greater, w.view(floor), v, above)
		build.VANDPD(above, v, v)
		w.move(v, indexElement(x, i))
		return v
	}).AsX())
	emitMap(x, n, func(w instructionSet, i reg.Register) reg.Register {
		v := w.load(indexElement(x, i))
		w.div(w.view(sum), v, v)
		return v
	})
}

func emitExtremumKernel(name string, choose func(instructionSet) instruction) {
	emitFunction(name, "func(x []float64, best float64) float64", func() {
		x, best := loadPointer("x"), emitBroadcast(getAddress("best"))
		emitElementLoop(loadLength("x"), func() { reduceLanes(best, choose(packed)) }, func(w instructionSet, i reg.Register) {
			choose(w)(w.view(best), w.load(indexElement(x, i)), w.view(best))
		})
		build.VADDSD(newZeroVector().AsX(), best.AsX(), best.AsX())
		storeResult(best)
	})
}
