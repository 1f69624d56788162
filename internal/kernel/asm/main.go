// Command asm generates package kernel's AVX2 implementations.
//
// Operands are in the Go assembler's order: VSUBPD(b, a, c) is c = a − b, and
// VMAXPD(current, v, c) gives current on a tie or a NaN.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!purego")
	emitVectorKernels()
	emitMatrixKernels()
	emitSimplexKernels()
	emitOffsetKernels()
	emitLearningKernels()
	build.Generate()
}

// emitFunction emits name, which runs body if the processor has AVX2 and otherwise
// jumps to nameGo.
func emitFunction(name, signature string, body func()) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	labelCount = 0
	build.CMPB(operand.NewDataAddr(operand.Symbol{Name: "·useAVX2"}, 0), operand.Imm(0))
	build.JE(operand.LabelRef("portable"))
	body()
	build.VZEROUPPER()
	build.RET()
	build.Label("portable")
	build.Instruction(&ir.Instruction{Opcode: "JMP", Operands: []operand.Op{operand.LabelRef("·" + name + "Go(SB)")}, IsTerminal: true})
}

func loadPointer(slice string) reg.Register {
	return build.Load(build.Param(slice).Base(), build.GP64())
}

func loadLength(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }

func loadInteger(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// getAddress returns the stack address of a parameter, or of the unnamed result for "ret".
func getAddress(name string) operand.Mem {
	component := build.ReturnIndex(0)
	if name != "ret" {
		component = build.Param(name)
	}
	return resolveAddress(component)
}

// getResultAddress returns the stack address of a named result.
func getResultAddress(name string) operand.Mem { return resolveAddress(build.Return(name)) }

func resolveAddress(component gotypes.Component) operand.Mem {
	resolved, err := component.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// indexElement addresses base[index].
func indexElement(base, index reg.Register) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: 8}
}

func copyRegister(r reg.Register) reg.Register {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

func newCounter() reg.Register {
	i := build.GP64()
	build.XORL(i.As32(), i.As32())
	return i
}

// advancePointer increments p by elementCount elements.
func advancePointer(p, elementCount reg.Register) { build.LEAQ(indexElement(p, elementCount), p) }
