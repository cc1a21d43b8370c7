/* The routines of cuBLAS that the emulator supports. cublas_v2.h and cublas.h make their
 * declarations from these lists, and the loader makes its definitions.
 *
 * A list has rows X(name, routine, T, R): T is the type of an element, and R its real type.
 * GX_BLAS_routine(P, T, R) has a row P(kind, type, name) for each parameter after the handle. */
#ifndef GX_CUBLAS_ROUTINES_H
#define GX_CUBLAS_ROUTINES_H

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations */

/* A SCALAR is read when the call is made, a POINTED is also written, and a RESULT is only written.
 * The pointer mode says whether these three are in host or device memory. */
#define GX_V2_VALUE(type) type
#define GX_V2_OPERATION(type) type
#define GX_V2_FILL(type) type
#define GX_V2_SIDE(type) type
#define GX_V2_DIAGONAL(type) type
#define GX_V2_SCALAR(type) const type *
#define GX_V2_POINTED(type) type *
#define GX_V2_RESULT(type) type *
#define GX_V2_ARRAY(type) type *
#define GX_V2_PARAMETER(kind, type, name) , GX_V2_##kind(type) name

/* The first interface has letters for options, takes scalars by value, and returns results. */
#define GX_V1_VALUE(type, name) , type name
#define GX_V1_OPERATION(type, name) , char name
#define GX_V1_FILL(type, name) , char name
#define GX_V1_SIDE(type, name) , char name
#define GX_V1_DIAGONAL(type, name) , char name
#define GX_V1_SCALAR(type, name) , type name
#define GX_V1_POINTED(type, name) , type *name
#define GX_V1_RESULT(type, name)
#define GX_V1_ARRAY(type, name) , type *name
#define GX_V1_PARAMETER(kind, type, name) GX_V1_##kind(type, name)
#define GX_V1_REST(first, ...) __VA_ARGS__
#define GX_V1_EXPAND(...) GX_V1_REST(__VA_ARGS__)
#define GX_V1_PARAMETERS(routine, T, R) GX_V1_EXPAND(~ GX_BLAS_##routine(GX_V1_PARAMETER, T, R))

#define GX_P_INT(P, name) P(VALUE, int, name)
#define GX_P_N(P) GX_P_INT(P, n)
#define GX_P_MN(P) GX_P_INT(P, m) GX_P_N(P)
#define GX_P_NK(P) GX_P_N(P) GX_P_INT(P, k)
#define GX_P_OPERATION(P, name) P(OPERATION, cublasOperation_t, name)
#define GX_P_TRANS(P) GX_P_OPERATION(P, trans)
#define GX_P_TRANS_AB(P) GX_P_OPERATION(P, transa) GX_P_OPERATION(P, transb)
#define GX_P_UPLO(P) P(FILL, cublasFillMode_t, uplo)
#define GX_P_SIDE(P) P(SIDE, cublasSideMode_t, side)
#define GX_P_TRIANGLE(P) GX_P_UPLO(P) GX_P_TRANS(P) P(DIAGONAL, cublasDiagType_t, diag)
#define GX_P_ALPHA(P, T) P(SCALAR, T, alpha)
#define GX_P_BETA(P, T) P(SCALAR, T, beta)
#define GX_P_X(P, T) P(ARRAY, T, x) GX_P_INT(P, incx)
#define GX_P_Y(P, T) P(ARRAY, T, y) GX_P_INT(P, incy)
#define GX_P_A(P, T) P(ARRAY, T, A) GX_P_INT(P, lda)
#define GX_P_B(P, T) P(ARRAY, T, B) GX_P_INT(P, ldb)
#define GX_P_C(P, T) P(ARRAY, T, C) GX_P_INT(P, ldc)
#define GX_P_XY(P, T) GX_P_X(P, const T) GX_P_Y(P, const T)
#define GX_P_X_BETA_Y(P, T) GX_P_X(P, const T) GX_P_BETA(P, T) GX_P_Y(P, T)
#define GX_P_ALPHA_A(P, T) GX_P_ALPHA(P, T) GX_P_A(P, const T)
#define GX_P_ALPHA_AB(P, T) GX_P_ALPHA_A(P, T) GX_P_B(P, const T)
#define GX_P_BETA_C(P, T) GX_P_BETA(P, T) GX_P_C(P, T)
#define GX_P_PRODUCT(P) GX_P_TRANS_AB(P) GX_P_MN(P) GX_P_INT(P, k)
#define GX_P_STRIDE(P, name) P(VALUE, long long, stride##name)
#define GX_P_BATCH(P) GX_P_INT(P, batchCount)
#define GX_P_TYPED(P, T, name, ld) P(ARRAY, T, name) P(VALUE, cudaDataType, name##type) GX_P_INT(P, ld)
#define GX_P_COMPUTE(P) P(VALUE, cublasComputeType_t, computeType) P(VALUE, cublasGemmAlgo_t, algo)

/* Level 1 */
#define GX_BLAS_iamax(P, T, R) GX_P_N(P) GX_P_X(P, const T) P(RESULT, int, result)
#define GX_BLAS_norm(P, T, R) GX_P_N(P) GX_P_X(P, const T) P(RESULT, R, result)
#define GX_BLAS_dot(P, T, R) GX_P_N(P) GX_P_XY(P, T) P(RESULT, T, result)
#define GX_BLAS_axpy(P, T, R) GX_P_N(P) GX_P_ALPHA(P, T) GX_P_X(P, const T) GX_P_Y(P, T)
#define GX_BLAS_copy(P, T, R) GX_P_N(P) GX_P_X(P, const T) GX_P_Y(P, T)
#define GX_BLAS_swap(P, T, R) GX_P_N(P) GX_P_X(P, T) GX_P_Y(P, T)
#define GX_BLAS_scal(P, T, R) GX_P_N(P) GX_P_ALPHA(P, T) GX_P_X(P, T)
#define GX_BLAS_real_scal(P, T, R) GX_P_N(P) GX_P_ALPHA(P, R) GX_P_X(P, T)
#define GX_BLAS_rot(P, T, R) GX_BLAS_swap(P, T, R) P(SCALAR, R, c) P(SCALAR, R, s)
#define GX_BLAS_rotg(P, T, R) P(POINTED, T, a) P(POINTED, T, b) P(POINTED, T, c) P(POINTED, T, s)
#define GX_BLAS_rotm(P, T, R) GX_BLAS_swap(P, T, R) P(POINTED, const T, param)
#define GX_BLAS_rotmg(P, T, R) P(POINTED, T, d1) P(POINTED, T, d2) P(POINTED, T, x1) P(POINTED, const T, y1) P(POINTED, T, param)

/* Level 2 */
#define GX_BLAS_gemv(P, T, R) GX_P_TRANS(P) GX_P_MN(P) GX_P_ALPHA_A(P, T) GX_P_X_BETA_Y(P, T)
#define GX_BLAS_gbmv(P, T, R) GX_P_TRANS(P) GX_P_MN(P) GX_P_INT(P, kl) GX_P_INT(P, ku) GX_P_ALPHA_A(P, T) GX_P_X_BETA_Y(P, T)
#define GX_BLAS_symv(P, T, R) GX_P_UPLO(P) GX_P_N(P) GX_P_ALPHA_A(P, T) GX_P_X_BETA_Y(P, T)
#define GX_BLAS_sbmv(P, T, R) GX_P_UPLO(P) GX_P_NK(P) GX_P_ALPHA_A(P, T) GX_P_X_BETA_Y(P, T)
#define GX_BLAS_spmv(P, T, R) GX_P_UPLO(P) GX_P_N(P) GX_P_ALPHA(P, T) P(ARRAY, const T, AP) GX_P_X_BETA_Y(P, T)
#define GX_BLAS_trmv(P, T, R) GX_P_TRIANGLE(P) GX_P_N(P) GX_P_A(P, const T) GX_P_X(P, T)
#define GX_BLAS_tbmv(P, T, R) GX_P_TRIANGLE(P) GX_P_NK(P) GX_P_A(P, const T) GX_P_X(P, T)
#define GX_BLAS_tpmv(P, T, R) GX_P_TRIANGLE(P) GX_P_N(P) P(ARRAY, const T, AP) GX_P_X(P, T)
#define GX_BLAS_ger(P, T, R) GX_P_MN(P) GX_P_ALPHA(P, T) GX_P_XY(P, T) GX_P_A(P, T)
#define GX_BLAS_syr(P, T, R) GX_P_UPLO(P) GX_P_N(P) GX_P_ALPHA(P, R) GX_P_X(P, const T) GX_P_A(P, T)
#define GX_BLAS_spr(P, T, R) GX_P_UPLO(P) GX_P_N(P) GX_P_ALPHA(P, R) GX_P_X(P, const T) P(ARRAY, T, AP)
#define GX_BLAS_syr2(P, T, R) GX_P_UPLO(P) GX_P_N(P) GX_P_ALPHA(P, T) GX_P_XY(P, T) GX_P_A(P, T)
#define GX_BLAS_spr2(P, T, R) GX_P_UPLO(P) GX_P_N(P) GX_P_ALPHA(P, T) GX_P_XY(P, T) P(ARRAY, T, AP)

/* Level 3 */
#define GX_BLAS_gemm(P, T, R) GX_P_PRODUCT(P) GX_P_ALPHA_AB(P, T) GX_P_BETA_C(P, T)
#define GX_BLAS_symm(P, T, R) GX_P_SIDE(P) GX_P_UPLO(P) GX_P_MN(P) GX_P_ALPHA_AB(P, T) GX_P_BETA_C(P, T)
#define GX_BLAS_syrk(P, T, R) GX_P_UPLO(P) GX_P_TRANS(P) GX_P_NK(P) GX_P_ALPHA_A(P, T) GX_P_BETA_C(P, T)
#define GX_BLAS_herk(P, T, R) GX_P_UPLO(P) GX_P_TRANS(P) GX_P_NK(P) GX_P_ALPHA(P, R) GX_P_A(P, const T) GX_P_BETA(P, R) GX_P_C(P, T)
#define GX_BLAS_syr2k(P, T, R) GX_P_UPLO(P) GX_P_TRANS(P) GX_P_NK(P) GX_P_ALPHA_AB(P, T) GX_P_BETA_C(P, T)
#define GX_BLAS_her2k(P, T, R) GX_P_UPLO(P) GX_P_TRANS(P) GX_P_NK(P) GX_P_ALPHA_AB(P, T) GX_P_BETA(P, R) GX_P_C(P, T)
#define GX_BLAS_trsm(P, T, R) GX_P_SIDE(P) GX_P_TRIANGLE(P) GX_P_MN(P) GX_P_ALPHA_A(P, T) GX_P_B(P, T)
#define GX_BLAS_trmm(P, T, R) GX_P_SIDE(P) GX_P_TRIANGLE(P) GX_P_MN(P) GX_P_ALPHA_AB(P, T) GX_P_C(P, T)

/* What cuBLAS adds to BLAS */
#define GX_BLAS_geam(P, T, R) GX_P_TRANS_AB(P) GX_P_MN(P) GX_P_ALPHA_A(P, T) GX_P_BETA(P, T) GX_P_B(P, const T) GX_P_C(P, T)
#define GX_BLAS_dgmm(P, T, R) GX_P_SIDE(P) GX_P_MN(P) GX_P_A(P, const T) GX_P_X(P, const T) GX_P_C(P, T)
#define GX_BLAS_gemmBatched(P, T, R) GX_P_PRODUCT(P) GX_P_ALPHA(P, T) GX_P_A(P, const T *const) GX_P_B(P, const T *const) GX_P_BETA(P, T) GX_P_C(P, T *const) GX_P_BATCH(P)
#define GX_BLAS_gemmStridedBatched(P, T, R) GX_P_PRODUCT(P) GX_P_ALPHA_A(P, T) GX_P_STRIDE(P, A) GX_P_B(P, const T) GX_P_STRIDE(P, B) GX_P_BETA_C(P, T) GX_P_STRIDE(P, C) GX_P_BATCH(P)
#define GX_BLAS_sgemmEx(P, T, R) GX_P_PRODUCT(P) GX_P_ALPHA(P, T) GX_P_TYPED(P, const void, A, lda) GX_P_TYPED(P, const void, B, ldb) GX_P_BETA(P, T) GX_P_TYPED(P, void, C, ldc)
#define GX_BLAS_gemmEx(P, T, R) GX_BLAS_sgemmEx(P, void, R) GX_P_COMPUTE(P)
#define GX_BLAS_gemmBatchedEx(P, T, R) GX_P_PRODUCT(P) GX_P_ALPHA(P, void) GX_P_TYPED(P, const void *const, A, lda) GX_P_TYPED(P, const void *const, B, ldb) GX_P_BETA(P, void) GX_P_TYPED(P, void *const, C, ldc) GX_P_BATCH(P) GX_P_COMPUTE(P)
#define GX_BLAS_gemmStridedBatchedEx(P, T, R) GX_P_PRODUCT(P) GX_P_ALPHA(P, void) GX_P_TYPED(P, const void, A, lda) GX_P_STRIDE(P, A) GX_P_TYPED(P, const void, B, ldb) GX_P_STRIDE(P, B) GX_P_BETA(P, void) GX_P_TYPED(P, void, C, ldc) GX_P_STRIDE(P, C) GX_P_BATCH(P) GX_P_COMPUTE(P)
#define GX_BLAS_getrfBatched(P, T, R) GX_P_N(P) GX_P_A(P, T *const) P(ARRAY, int, pivots) P(ARRAY, int, info) GX_P_BATCH(P)
#define GX_BLAS_getriBatched(P, T, R) GX_P_N(P) GX_P_A(P, const T *const) P(ARRAY, const int, pivots) GX_P_C(P, T *const) P(ARRAY, int, info) GX_P_BATCH(P)

#define GX_BLAS_REAL(X, name, routine) X(S##name, routine, float, float) X(D##name, routine, double, double)
#define GX_BLAS_COMPLEX(X, name, routine) X(C##name, routine, cuComplex, float) X(Z##name, routine, cuDoubleComplex, double)
#define GX_BLAS_ALL(X, name, routine) GX_BLAS_REAL(X, name, routine) GX_BLAS_COMPLEX(X, name, routine)
#define GX_BLAS_NAMED(X, routine, s, d, c, z) X(s, routine, float, float) X(d, routine, double, double) X(c, routine, cuComplex, float) X(z, routine, cuDoubleComplex, double)

/* The routines that have a result, and its type. */
#define GX_CUBLAS_REDUCTIONS(X) \
    GX_BLAS_NAMED(X, iamax, Isamax, Idamax, Icamax, Izamax) \
    GX_BLAS_NAMED(X, iamax, Isamin, Idamin, Icamin, Izamin) \
    GX_BLAS_NAMED(X, norm, Sasum, Dasum, Scasum, Dzasum) \
    GX_BLAS_NAMED(X, norm, Snrm2, Dnrm2, Scnrm2, Dznrm2) \
    GX_BLAS_REAL(X, dot, dot) GX_BLAS_COMPLEX(X, dotu, dot) GX_BLAS_COMPLEX(X, dotc, dot)
#define GX_RESULT_iamax(T, R) int
#define GX_RESULT_norm(T, R) R
#define GX_RESULT_dot(T, R) T

/* The other routines that both interfaces have, with the parameters of Fortran's BLAS. Routines
 * with the same parameters share a description. */
#define GX_CUBLAS_ROUTINES(X) \
    GX_BLAS_ALL(X, axpy, axpy) GX_BLAS_ALL(X, copy, copy) GX_BLAS_ALL(X, swap, swap) GX_BLAS_ALL(X, scal, scal) \
    X(Csscal, real_scal, cuComplex, float) X(Zdscal, real_scal, cuDoubleComplex, double) \
    GX_BLAS_REAL(X, rot, rot) GX_BLAS_REAL(X, rotg, rotg) GX_BLAS_REAL(X, rotm, rotm) GX_BLAS_REAL(X, rotmg, rotmg) \
    GX_BLAS_ALL(X, gemv, gemv) GX_BLAS_ALL(X, gbmv, gbmv) \
    GX_BLAS_REAL(X, symv, symv) GX_BLAS_REAL(X, sbmv, sbmv) GX_BLAS_REAL(X, spmv, spmv) \
    GX_BLAS_COMPLEX(X, hemv, symv) GX_BLAS_COMPLEX(X, hbmv, sbmv) GX_BLAS_COMPLEX(X, hpmv, spmv) \
    GX_BLAS_ALL(X, trmv, trmv) GX_BLAS_ALL(X, tbmv, tbmv) GX_BLAS_ALL(X, tpmv, tpmv) \
    GX_BLAS_ALL(X, trsv, trmv) GX_BLAS_ALL(X, tbsv, tbmv) GX_BLAS_ALL(X, tpsv, tpmv) \
    GX_BLAS_REAL(X, ger, ger) GX_BLAS_COMPLEX(X, geru, ger) GX_BLAS_COMPLEX(X, gerc, ger) \
    GX_BLAS_REAL(X, syr, syr) GX_BLAS_REAL(X, spr, spr) GX_BLAS_REAL(X, syr2, syr2) GX_BLAS_REAL(X, spr2, spr2) \
    GX_BLAS_COMPLEX(X, her, syr) GX_BLAS_COMPLEX(X, hpr, spr) GX_BLAS_COMPLEX(X, her2, syr2) GX_BLAS_COMPLEX(X, hpr2, spr2) \
    GX_BLAS_ALL(X, gemm, gemm) GX_BLAS_ALL(X, symm, symm) GX_BLAS_COMPLEX(X, hemm, symm) GX_BLAS_ALL(X, trsm, trsm) \
    GX_BLAS_ALL(X, syrk, syrk) GX_BLAS_COMPLEX(X, herk, herk) GX_BLAS_ALL(X, syr2k, syr2k) GX_BLAS_COMPLEX(X, her2k, her2k)

/* trmm writes over B in the first interface, and has a third matrix in the second. */
#define GX_CUBLAS_V1_ROUTINES(X) GX_CUBLAS_ROUTINES(X) GX_BLAS_ALL(X, trmm, trsm)
#define GX_CUBLAS_V2_ROUTINES(X) GX_CUBLAS_REDUCTIONS(X) GX_CUBLAS_ROUTINES(X) GX_BLAS_ALL(X, trmm, trmm)

/* The names of these do not end in _v2. */
#define GX_CUBLAS_EXTENSIONS(X) \
    GX_BLAS_ALL(X, geam, geam) GX_BLAS_ALL(X, dgmm, dgmm) \
    GX_BLAS_ALL(X, gemmBatched, gemmBatched) GX_BLAS_ALL(X, gemmStridedBatched, gemmStridedBatched) \
    GX_BLAS_ALL(X, getrfBatched, getrfBatched) GX_BLAS_ALL(X, getriBatched, getriBatched) \
    X(Hgemm, gemm, GX_CUBLAS_HALF, GX_CUBLAS_HALF) X(HgemmBatched, gemmBatched, GX_CUBLAS_HALF, GX_CUBLAS_HALF) \
    X(HgemmStridedBatched, gemmStridedBatched, GX_CUBLAS_HALF, GX_CUBLAS_HALF) \
    X(SgemmEx, sgemmEx, float, float) X(GemmEx, gemmEx, float, float) \
    X(GemmBatchedEx, gemmBatchedEx, float, float) X(GemmStridedBatchedEx, gemmStridedBatchedEx, float, float)

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */
#endif
