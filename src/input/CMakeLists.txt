vkmr_library(input
  SOURCES batch_order.cpp batch_source.cpp chunks.cpp decode.cpp line_source.cpp lines.cpp
          plain_lines.cpp record_source.cpp sniff.cpp streamed_record.cpp transaction.cpp
          bytes/byte_input.cpp bytes/byte_source.cpp bytes/byte_stream.cpp bytes/tee.cpp
          bytes/utf16.cpp
  USES vkmr_hash)
