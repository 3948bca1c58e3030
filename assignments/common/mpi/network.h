// MPI's messages between two ranks, with a clock that counts what they would cost.
//
// A message of n bytes takes 2 microseconds and 0.1 ns for each byte. It starts
// when the sender has offered it and the receiver has asked for it. A rank can
// send one and receive one at a time. Computing is free.
#pragma once
#include <mpi.h>

int timed_send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
int timed_recv(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Status *);
int timed_sendrecv(const void *, int, MPI_Datatype, int, int, void *, int,
                   MPI_Datatype, int, int, MPI_Comm, MPI_Status *);
int timed_isend(const void *, int, MPI_Datatype, int, int, MPI_Comm,
                MPI_Request *);
int timed_irecv(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int timed_wait(MPI_Request *, MPI_Status *);
int timed_waitall(int, MPI_Request *, MPI_Status *);

#ifndef REAL_MPI
#define MPI_Send timed_send
#define MPI_Recv timed_recv
#define MPI_Sendrecv timed_sendrecv
#define MPI_Isend timed_isend
#define MPI_Irecv timed_irecv
#define MPI_Wait timed_wait
#define MPI_Waitall timed_waitall
#endif
