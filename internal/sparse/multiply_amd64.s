//go:build !purego

#include "textflag.h"

// Each row of the tile is summed in two registers, lo and hi.
#define BEGIN(lo, hi) \
	PREFETCHT0 56(DX); \
	VXORPD     lo, lo, lo; \
	VXORPD     hi, hi, hi; \
	ADDQ       BX, DX

#define STEP(a, lo, hi) \
	VBROADCASTSD (a)(AX*8), Y10; \
	VFMADD231PD  Y8, Y10, lo; \
	VFMADD231PD  Y9, Y10, hi

#define STORE(lo, hi) \
	VADDPD  (DI), lo, lo; \
	VADDPD  32(DI), hi, hi; \
	VMOVUPD lo, (DI); \
	VMOVUPD hi, 32(DI); \
	ADDQ    BX, DI

// func addTile(c *float64, stride int, a0, a1, a2, a3, b *float64, depth int)
TEXT ·addTile(SB), NOSPLIT, $0-64
	MOVQ c+0(FP), DI
	MOVQ stride+8(FP), BX
	MOVQ a0+16(FP), R8
	MOVQ a1+24(FP), R9
	MOVQ a2+32(FP), R10
	MOVQ a3+40(FP), R11
	MOVQ b+48(FP), SI
	MOVQ depth+56(FP), CX
	SHLQ $3, BX
	MOVQ DI, DX
	XORQ AX, AX
	BEGIN(Y0, Y1)
	BEGIN(Y2, Y3)
	BEGIN(Y4, Y5)
	BEGIN(Y6, Y7)
	PCALIGN $32

loop:
	VMOVUPD (SI), Y8
	VMOVUPD 32(SI), Y9
	STEP(R8, Y0, Y1)
	STEP(R9, Y2, Y3)
	STEP(R10, Y4, Y5)
	STEP(R11, Y6, Y7)
	ADDQ    $64, SI
	INCQ    AX
	CMPQ    AX, CX
	JLT     loop

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	VZEROUPPER
	RET
