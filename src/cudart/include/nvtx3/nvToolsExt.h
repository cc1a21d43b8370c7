/* NVTX's marks and ranges. Each call appears on the timeline, with its text. */
#ifndef GX_CUDA_NVTX_H
#define GX_CUDA_NVTX_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum {
    NVTX_COLOR_UNKNOWN,
    NVTX_COLOR_ARGB,
} nvtxColorType_t;

typedef enum {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED,
} nvtxMessageType_t;

typedef enum {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;

typedef union {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

/* Each of these has four forms, by how it is given its text. */
#define GX_NVTX_DECLARE(Result, name)                                                              \
    Result nvtx##name##A(const char *message);                                                     \
    Result nvtx##name##W(const wchar_t *message);                                                  \
    Result nvtx##name##Ex(const nvtxEventAttributes_t *attributes);                                \
    Result nvtxDomain##name##Ex(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *attributes);
GX_NVTX_DECLARE(void, Mark)
GX_NVTX_DECLARE(int, RangePush)
GX_NVTX_DECLARE(nvtxRangeId_t, RangeStart)

int nvtxRangePop(void);
int nvtxDomainRangePop(nvtxDomainHandle_t domain);
void nvtxRangeEnd(nvtxRangeId_t id);
void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t id);
nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char *string);

/* The timeline has no domains, and no names for categories, threads, devices and streams. */
#define nvtxInitialize(reserved) ((void)(reserved))
#define nvtxDomainCreateA(name) ((void)(name), (nvtxDomainHandle_t)0)
#define nvtxDomainDestroy(domain) ((void)(domain))
#define GX_NVTX_NAME(thing, name) ((void)(thing), (void)(name))
#define nvtxNameCategoryA GX_NVTX_NAME
#define nvtxNameOsThreadA GX_NVTX_NAME
#define nvtxNameCudaDeviceA GX_NVTX_NAME
#define nvtxNameCudaStreamA GX_NVTX_NAME
#define nvtxNameCudaEventA GX_NVTX_NAME

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#ifdef __cplusplus
}
#endif
#endif
