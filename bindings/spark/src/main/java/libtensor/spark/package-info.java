/**
 * Tensors on Apache Spark. {@link libtensor.spark.Split} makes {@link
 * libtensor.spark.TensorBlocks}, which are mapped and reduced with the same bits on any number of
 * partitions.
 */
package libtensor.spark;
