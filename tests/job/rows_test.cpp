#include "job/operations_fixture.hpp"

namespace vkmr::test {
namespace {

class TypedRows : public Operations {
 protected:
  HashedData hashed(const std::string& rows, const std::string& types) {
    write("rows", rows);
    const DataRun run(data("rows", "scheme=openzeppelin types=" + types), context_);
    return run.hash(run.datasets().front(), {}, context_);
  }

  static std::string address(char digit) { return "0x" + std::string(40, digit); }
};

TEST_F(TypedRows, ARepeatedAddressIsReportedInAnyColumn) {
  hashed(formatted("1,{0},{1}\n2,{1},{2}\n3,{0},{2}\n", address('1'), address('2'), address('3')),
         "uint8,address,address");
  EXPECT_THAT(said_, HasSubstr("line 3 repeats the address in column 2 of line 1"));
  EXPECT_THAT(said_, HasSubstr("line 3 repeats the address in column 3 of line 2"));
  EXPECT_THAT(said_, ::testing::Not(HasSubstr("line 2 repeats")));
}

TEST_F(TypedRows, WithoutAddressesOnlyWholeRowsRepeat) {
  const HashedData rows = hashed("255,a\n255,b\n255,a\n", "uint8,string");
  EXPECT_THAT(said_, ::testing::EndsWith("rows: warning: line 3 repeats line 1\n"));
  EXPECT_THAT(rows.totals.value().texts(), ::testing::ElementsAre("765", std::nullopt));
  EXPECT_EQ(rows.tree.records, 3U);
}

}  // namespace
}  // namespace vkmr::test
