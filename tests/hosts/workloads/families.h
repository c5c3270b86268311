/* The workloads that are defined apart from their table. */
#pragma once

#include "calls.h"

void products(Run* run);
void triangular_systems(Run* run);
void banded_systems(Run* run);
void dense_systems(Run* run);
void decompositions(Run* run);
void sparse_tensors(Run* run);
void transforms(Run* run);

void texts(Run* run);
void plain_files(Run* run);
void archives(Run* run);
void exchange(Run* run);
void errors(Run* run);
