// Just enough JSON: LLVM 8 has no streaming writer.
#pragma once
#include "llvm.h"

inline std::string quote(StringRef Text) {
  std::string Result = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\')
      Result += '\\';
    Result += (unsigned char)C < ' ' ? ' ' : C;
  }
  return Result + '"';
}

// For values that may exceed 2^53.
inline std::string hex(uint64_t Value) { return quote("0x0" + utohexstr(Value)); }

class Json {
  std::string Body;

public:
  Json &add(const std::string &Value) {
    if (!Body.empty())
      Body += ',';
    Body += Value;
    return *this;
  }
  Json &add(long long Value) { return add(std::to_string(Value)); }
  template <class T> Json &set(StringRef Key, const T &Value) { return add(quote(Key) + ':' + Json().add(Value).Body); }
  Json &flag(StringRef Key, bool Value) { return set(Key, std::string(Value ? "true" : "false")); }
  std::string list() const { return '[' + Body + ']'; }
  std::string object() const { return '{' + Body + '}'; }
};

template <class Range> std::string numberList(const Range &Values) {
  Json List;
  for (auto Value : Values)
    List.add((long long)Value);
  return List.list();
}

// Long rows that many subtargets share are printed once and referred to by position.
class RowPool {
  std::map<std::vector<int>, int> Positions;
  Json Rows;

public:
  int add(const std::vector<int> &Row) {
    auto Entry = Positions.emplace(Row, Positions.size());
    if (Entry.second)
      Rows.add(numberList(Row));
    return Entry.first->second;
  }
  std::string list() const { return Rows.list(); }
};
