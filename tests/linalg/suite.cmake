# For progress.cpp: with this clock, every checkpoint reports.
target_sources(test_linalg PRIVATE progress/clock.cpp)
