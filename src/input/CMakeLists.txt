vkmr_library(input
  SOURCES batch_order.cpp batch_source.cpp block.cpp chunks.cpp decode.cpp hash_list.cpp header.cpp line_source.cpp lines.cpp plain_lines.cpp record_source.cpp
          sniff.cpp transaction.cpp
          bytes/byte_input.cpp bytes/byte_source.cpp bytes/byte_stream.cpp bytes/utf16.cpp
          rows/address.cpp rows/amounts.cpp rows/csv_reader.cpp rows/delimiter.cpp
          rows/distributor_rows.cpp rows/row_encoder.cpp rows/row_source.cpp rows/sheet_head.cpp
          rows/wide_integer.cpp
  USES vkmr_spec)

find_path(VKMR_UTFCPP_HEADERS utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(vkmr_input SYSTEM PRIVATE "${VKMR_UTFCPP_HEADERS}")
