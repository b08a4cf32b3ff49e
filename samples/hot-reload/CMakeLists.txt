cmake_minimum_required(VERSION 3.16)
project(hot_reload CXX)

find_package(shaderval 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(hot_reload main.cpp)
target_link_libraries(hot_reload shaderval::shaderval Threads::Threads)

add_executable(hot_reload_static main.cpp)
target_link_libraries(hot_reload_static shaderval::static Threads::Threads)
