# Tangled from the chapter booking; edit that.
from book.names import claim, curves, in_bytes, ladder, results, seconds, times

rows = results("ladder")
cpu = results("ladder", device="cpu")
gpu = results("ladder", device="gpu")

# The opening, and the serial loop
sorted_over_chains = times(gpu.gpu_sorted.rate / gpu.gpu_chains.rate)
requests = int(gpu.first.work)
sorting_is_far_ahead = claim(gpu.gpu_sorted.rate > 10 * gpu.gpu_chains.rate)
ladder_table = ladder("ladder", rows)
time_of_a_request = seconds(cpu.cpu_serial.seconds / cpu.first.work)
bytes_of_counts = in_bytes(50 * cpu.first.groups)

# Chains, batch by batch
one_block = results("blocks", blocks=1).first
many_blocks = results("blocks", blocks=128).first
batch_in_one_block = seconds(one_block.seconds / one_block.dims[1])
batch_in_many_blocks = seconds(many_blocks.seconds / many_blocks.dims[1])
many_blocks_pay = claim(many_blocks.rate > 3 * one_block.rate)

# All the batches at once
predicted_time = seconds(110 * requests / 3e12)
chains_time_over_sorted = times(gpu.gpu_chains.seconds / gpu.gpu_sorted.seconds)
threads_over_serial = times(cpu.cpu_sorted.rate / cpu.cpu_serial.rate)

# When everyone wants the same train
crowds = results("crowds")
one_train = crowds.smallest
many_trains = crowds.largest
crowds_figure = curves(
    "crowds", crowds, x=lambda r: r.dims[0], y="seconds", by=lambda r: r.rung
)
crowds_turn_the_tables = claim(
    one_train.cpu_serial.seconds < one_train.gpu_sorted.seconds
    and many_trains.gpu_sorted.rate > 30 * many_trains.cpu_serial.rate
)
time_in_a_long_group = seconds(one_train.gpu_sorted.seconds / one_train.first.span)

# Reading and printing
text = results("text")
text_requests = int(text.first.work)
reader_beats_scanf = claim(text.cpu_reading.seconds < 0.6 * text.cpu_scanf.seconds)
