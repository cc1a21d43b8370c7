/* A graph of work. Its handle, and a node's, is the address of its struct. */
#pragma once

#include "common/util/for-each.h"
#include "cudart/streams/saved-work.h"

typedef struct {
    GPtrArray *nodes; /* of GxGraphNode, in the order in which they were added */
    /* For an executable graph, which is a copy: its nodes in an order in which they can run. */
    GPtrArray *order;
} GxGraph;

typedef struct {
    GxGraph *graph;
    guint64 id; /* unique, except that an executable graph's node has that of its original */
    enum cudaGraphNodeType kind;
    GPtrArray *steps;        /* of GxSavedWork: none if it is empty, and many for a child graph */
    GPtrArray *dependencies; /* the nodes that it comes after */
    gboolean is_disabled;
    void **kernel_arguments; /* owned; what cudaGraphKernelNodeGetParams() has returned */
} GxGraphNode;

GxGraph *gx_graph_new(void);
void gx_graph_free(GxGraph *graph);

/* Returns a new graph with the same nodes and dependencies. */
GxGraph *gx_graph_copy(const GxGraph *graph);

/* Returns an executable copy, or NULL if the dependencies make a circle. */
GxGraph *gx_graph_instantiate(const GxGraph *graph);

/* Returns a new, empty array for a node's `steps`. */
GPtrArray *gx_graph_steps_new(void);

/* Returns the steps of those nodes that are enabled, in order. The caller unrefs the array. */
GPtrArray *gx_graph_steps(const GPtrArray *nodes);

/* Adds a node with no dependencies, which takes `steps`. */
GxGraphNode *gx_graph_add_node(GxGraph *graph, enum cudaGraphNodeType kind, GPtrArray *steps);
void gx_graph_remove_node(GxGraphNode *node);

/* Nodes share their arrays of steps, which never change. This adds a reference. */
void gx_graph_node_set_steps(GxGraphNode *node, GPtrArray *steps);

/* These return what a handle names. If that is nothing, they report a finding, give
 * cudaErrorInvalidValue to the call, and return NULL. */
GxGraph *gx_graph_find(GxCall *call, cudaGraph_t handle);
GxGraph *gx_graph_find_executable(GxCall *call, cudaGraphExec_t handle);
GxGraphNode *gx_graph_find_node(GxCall *call, cudaGraphNode_t handle);
